//! The short label of a patch.

/// The most letters in a label.
pub(super) const MAX_LABEL: usize = 8;

/// Up to eight cells of printable ASCII or glyphs. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The bytes after `length` are 0.
    letters: [u8; MAX_LABEL],
    length: u8,
}

impl Label {
    /// Letters after the eighth are left out.
    #[inline]
    pub fn new(letters: &[u8]) -> Self {
        let length = letters.len().min(MAX_LABEL);
        let backwards = letters[..length].iter().rev();
        let word = backwards.fold(0, |word, &letter| word << 8 | u64::from(letter));
        Self {
            letters: word.to_le_bytes(),
            length: length as u8,
        }
    }

    #[inline]
    pub fn letters(&self) -> &[u8] {
        &self.letters[..self.width()]
    }

    /// The number of columns that it takes.
    #[inline]
    pub fn width(&self) -> usize {
        usize::from(self.length).min(MAX_LABEL)
    }

    /// The letters in one word, with the first as its lowest byte. `None` if any is a glyph.
    #[inline]
    pub(super) fn as_ascii_word(&self) -> Option<u64> {
        self.letters
            .is_ascii()
            .then_some(u64::from_le_bytes(self.letters))
    }
}
