//! A set of a board's cells.

/// A set of cell indexes, one bit each. As an iterator it yields them from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u128);

impl Cells {
    /// The set that holds cell `n` if bit `n` is set.
    pub(super) fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    pub fn insert(&mut self, cell: usize) {
        self.0 |= 1 << cell;
    }
}

impl Iterator for Cells {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count_ones() as usize;
        (count, Some(count))
    }
}

impl ExactSizeIterator for Cells {}
