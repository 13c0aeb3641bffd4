//! Formats numbers and times without allocating.

use std::fmt;

/// Enough for `u64::MAX` with its commas.
const CAPACITY: usize = 28;

/// A number or a time as ASCII text on the stack. Every frame formats a dozen numbers, and this is
/// measurably cheaper than `format!`.
pub struct Digits {
    /// The text is at the end, from `start` on. The bytes before it are spaces.
    text: [u8; CAPACITY],
    start: usize,
}

impl Digits {
    const EMPTY: Self = Self {
        text: [b' '; CAPACITY],
        start: CAPACITY,
    };

    /// Takes a few bytes that stand for a number, such as a dash.
    pub fn of(text: &str) -> Self {
        let mut digits = Self::EMPTY;
        digits.prepend_text(text);
        digits
    }

    /// Formats a number without commas, between two strings of at most one byte each.
    pub fn between(before: &str, number: u64, after: &str) -> Self {
        let mut digits = Self::of(after);
        digits.prepend_number(number, None);
        digits.prepend_text(before);
        digits
    }

    /// Formats a number with commas between its thousands.
    pub fn grouped(number: u64) -> Self {
        let mut digits = Self::EMPTY;
        digits.prepend_number(number, Some(3));
        digits
    }

    /// Formats a number like `grouped`, with a plus sign before it.
    pub fn gain(number: u64) -> Self {
        let mut digits = Self::grouped(number);
        digits.prepend(b'+');
        digits
    }

    /// Formats seconds as `5:58`, or as `1:02:03` from one hour on.
    pub fn clock(seconds: u64) -> Self {
        let mut digits = Self::EMPTY;
        let mut rest = seconds;
        for _ in 0..if seconds < 3600 { 1 } else { 2 } {
            digits.prepend(b'0' + (rest % 10) as u8);
            digits.prepend(b'0' + (rest % 60 / 10) as u8);
            digits.prepend(b':');
            rest /= 60;
        }
        digits.prepend_number(rest, None);
        digits
    }

    fn prepend_number(&mut self, mut number: u64, group_length: Option<usize>) {
        let mut in_group = 0;
        while number > 0 || in_group == 0 {
            if group_length == Some(in_group) {
                self.prepend(b',');
                in_group = 0;
            }
            self.prepend(b'0' + (number % 10) as u8);
            number /= 10;
            in_group += 1;
        }
    }

    fn prepend_text(&mut self, text: &str) {
        text.bytes().rev().for_each(|byte| self.prepend(byte));
    }

    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.text[self.start] = byte;
    }

    pub fn bytes(&self) -> &[u8] {
        &self.text[self.start..]
    }

    /// The text, right-aligned in `width` columns. Longer text is not cut.
    pub fn padded(&self, width: usize) -> &[u8] {
        &self.text[self.start.min(self.text.len().saturating_sub(width))..]
    }
}

impl fmt::Display for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_threes() {
        let grouped = [0, 999, 1000, 35_412, u64::MAX]
            .map(|number| format!("{:>4}", Digits::grouped(number)));
        assert_eq!(
            grouped,
            [
                "   0",
                " 999",
                "1,000",
                "35,412",
                "18,446,744,073,709,551,615"
            ]
        );
    }

    #[test]
    fn a_clock_shows_hours_only_from_one_hour_on() {
        let clocks =
            [0, 59, 60, 3599, 3600, 36_061].map(|seconds| Digits::clock(seconds).to_string());
        assert_eq!(
            clocks,
            ["0:00", "0:59", "1:00", "59:59", "1:00:00", "10:01:01"]
        );
    }
}
