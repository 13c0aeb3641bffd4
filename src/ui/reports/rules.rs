//! A game's rule in pictures.

use crate::game::Variant;
use crate::ui::document::{Span, Text};

/// The two smallest merges, such as `1 + 2 = 3` and `3 + 3 = 6`.
pub fn first_merges(variant: Variant) -> impl Iterator<Item = Text> {
    let pairs = (1..=3).flat_map(|larger| (1..=larger).map(move |smaller| (smaller, larger)));
    let merges = pairs.filter_map(move |(a, b)| {
        let [a, b, made] = [a, b, variant.rules().merge(a, b)?].map(|it| Span::Tile(variant, it));
        Some(Text::from(a).and(" + ").and(b).and(" = ").and(made))
    });
    merges.take(2)
}
