//! Builds short escape sequences in a `u64`. docs/performance.md gives what that gains.

/// Up to eight bytes in a `u64`. A frame has about a hundred short sequences, and building each here
/// and appending it at once is faster than pushing its bytes one by one.
#[derive(Clone, Copy)]
pub struct PackedBytes {
    /// The first byte is the lowest.
    bytes: u64,
    length: u32,
}

impl PackedBytes {
    /// What most escape sequences begin with.
    pub const CSI: Self = Self::of(b"\x1b[");

    pub const fn of(mut text: &[u8]) -> Self {
        let mut packed = Self {
            bytes: 0,
            length: 0,
        };
        while let [first, rest @ ..] = text {
            packed = packed.and(*first);
            text = rest;
        }
        packed
    }

    /// `count` spaces, or eight if that is fewer.
    #[inline]
    pub fn spaces(count: usize) -> Self {
        Self {
            length: count.min(8) as u32,
            ..Self::of(b"        ")
        }
    }

    /// The lowest `count` bytes of `letters`, which are 1 to 8 and have only zeros above them, in
    /// the middle of as many spaces as make `width`. An odd space goes before them.
    #[inline]
    pub fn centred(letters: u64, count: usize, width: usize) -> Self {
        let shift = 8 * (width - count).div_ceil(2);
        let covered = u64::MAX >> (64 - 8 * count) << shift;
        let spaces = Self::spaces(width);
        Self {
            bytes: spaces.bytes & !covered | letters << shift,
            ..spaces
        }
    }

    /// How many bytes it has.
    pub fn length(self) -> usize {
        self.length as usize
    }

    /// Adds a byte.
    pub const fn and(self, byte: u8) -> Self {
        Self {
            bytes: self.bytes | (byte as u64) << (8 * self.length),
            length: self.length + 1,
        }
    }

    /// Adds a number up to 999, in decimal.
    #[inline]
    pub fn number(self, number: usize) -> Self {
        let [first, second, third, length] = DECIMALS[number % DECIMALS.len()];
        let digits = u64::from(u32::from_le_bytes([first, second, third, 0]));
        Self {
            bytes: self.bytes | digits << (8 * self.length),
            length: self.length + u32::from(length),
        }
    }

    /// Copies all eight bytes and then truncates, which is faster than a copy whose
    /// length varies.
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let end = out.len() + self.length as usize;
        out.extend_from_slice(&self.bytes.to_le_bytes());
        out.truncate(end);
    }
}

/// For each number, up to three digits and then how many they are. Working them out each time
/// takes branches that a processor cannot predict.
static DECIMALS: [[u8; 4]; 1000] = {
    let mut table = [[0; 4]; 1000];
    let mut number = 0;
    while number < table.len() {
        let hundreds = b'0' + (number / 100) as u8;
        let tens = b'0' + (number / 10 % 10) as u8;
        let ones = b'0' + (number % 10) as u8;
        table[number] = match number {
            ..10 => [ones, 0, 0, 1],
            10..100 => [tens, ones, 0, 2],
            _ => [hundreds, tens, ones, 3],
        };
        number += 1;
    }
    table
};
