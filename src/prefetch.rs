//! Asking for memory a little before it is read.
//!
//! In a full hall, all that belongs to one player has left the processor's caches by their next
//! key. Read piece by piece, each piece would be waited for in turn. Asked for together, they come
//! together, while the kernel is busy handing over the key. Nothing here changes any result.

use std::sync::Arc;

const CACHE_LINE_BYTES: usize = 64;
/// As `branches` numbers the caches.
const NEAREST_CACHE: i32 = 0;

/// Asks for the bytes of `value` itself, and not for what it points to. It does not wait for them.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).cast(), size_of_val(value));
}

/// The same for a shared value, with the two counts that stand before it.
#[inline]
pub fn prefetch_shared<T: ?Sized>(value: &Arc<T>) {
    let counts = 2 * size_of::<usize>();
    let start = Arc::as_ptr(value).cast::<u8>().wrapping_sub(counts);
    prefetch_bytes(start, counts + size_of_val::<T>(value));
}

#[inline]
fn prefetch_bytes(start: *const u8, length: usize) {
    // Wherever in a line the bytes begin, these steps reach the line of the last.
    for step in 0..=length.div_ceil(CACHE_LINE_BYTES) {
        let offset = (step * CACHE_LINE_BYTES).min(length.saturating_sub(1));
        branches::prefetch_read_data::<u8, NEAREST_CACHE>(start.wrapping_add(offset));
    }
}
