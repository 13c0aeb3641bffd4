//! The transposition table, which caches the board values that one search has computed.

use std::cell::RefCell;

/// The table has `2^SLOT_BITS` slots, which take 512 KiB per thread.
const SLOT_BITS: u32 = 15;

/// One remembered value.
#[derive(Clone, Copy, Default)]
struct Slot {
    board: u64,
    /// The number of the search that wrote it in the high 16 bits, and its key's context in the low
    /// 16.
    tag: u32,
    value: f32,
}

/// A table of fixed size from boards to their values. A new value may push out an old one, but a
/// look-up never returns the value of another key or of an earlier search.
pub struct Memo {
    slots: Box<[Slot]>,
    /// The number of the current search. Slots that carry another number count as empty.
    search: u16,
}

/// A board, and whatever else its value depends on.
#[derive(Clone, Copy)]
pub struct Key {
    pub board: u64,
    pub context: u16,
}

thread_local! {
    static MEMO: RefCell<Memo> = RefCell::new(Memo::new());
}

impl Memo {
    fn new() -> Self {
        Self {
            slots: vec![Slot::default(); 1 << SLOT_BITS].into(),
            search: 0,
        }
    }

    /// Runs `search` with this thread's table, emptied first, so that no search depends on an
    /// earlier one.
    pub fn with_empty<T>(search: impl FnOnce(&mut Self) -> T) -> T {
        MEMO.with_borrow_mut(|memo| {
            memo.forget();
            search(memo)
        })
    }

    /// Empties the table by incrementing the search number. The slots are cleared only when that
    /// number would overflow.
    fn forget(&mut self) {
        if self.search == u16::MAX {
            *self = Self::new();
        }
        self.search += 1;
    }

    pub fn get(&self, key: Key) -> Option<f32> {
        let slot = &self.slots[key.slot()];
        if slot.board == key.board && slot.tag == self.tag(key) {
            Some(slot.value)
        } else {
            None
        }
    }

    pub fn put(&mut self, key: Key, value: f32) {
        self.slots[key.slot()] = Slot {
            board: key.board,
            tag: self.tag(key),
            value,
        };
    }

    fn tag(&self, key: Key) -> u32 {
        u32::from(self.search) << 16 | u32::from(key.context)
    }
}

impl Key {
    /// The index of the one slot that may hold this key's value.
    fn slot(self) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = (self.board ^ self.board >> 29).wrapping_add(u64::from(self.context) << 20);
        (mixed.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_kept_for_its_own_key_and_search_only() {
        let key = Key {
            board: 0x1234,
            context: 3,
        };
        let mut memo = Memo::new();
        memo.forget();
        memo.put(key, 1.5);
        assert_eq!(memo.get(key), Some(1.5));
        assert_eq!(memo.get(Key { context: 4, ..key }), None);
        // Repeat until the search number wraps around.
        for _ in 0..=u16::MAX {
            memo.forget();
            assert_eq!(memo.get(key), None);
        }
    }
}
