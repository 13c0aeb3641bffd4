//! Comparing the values of boards in the searches on packed boards.

/// The value given to a push that moves nothing. It is below every real value, so the innermost
/// loops can take the best of four pushes without testing each.
pub const NO_MOVE: f32 = f32::MIN;

/// Like `f32::max` but without its handling of NaN, which costs several instructions in the
/// innermost loops.
pub fn higher(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}
