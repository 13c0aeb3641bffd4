//! What several activities show when a game has been won or has ended.

use crate::game::{EMPTY, Position};
use crate::model::GameId;
use crate::term::Key;
use crate::ui::document::{Block, Document, Emphasis, Span, Text};
use crate::ui::scene::Mood;
use crate::ui::{Action, Scene, phrases};

pub const LEAVE: Action = Action::new("Leave", "leave");

pub fn review_action(GameId(id): GameId) -> Action {
    let action = Action::with_command("Review", format!("review {id}"));
    action.key(Key::Char('v')).path(format!("game/{id}"))
}

/// Shows the game's result on a card over the board, with `lines` under the
/// score. Returns the card's document.
pub fn show_result(scene: &mut Scene, lines: impl IntoIterator<Item = Text>) -> &mut Document {
    let position = &scene.state.position;
    let (title, mood) = match (position.over, position.won) {
        (false, true) => ("You win!", Mood::Good),
        (false, false) => ("Stopped", Mood::Neutral),
        (true, true) => ("Game over: won", Mood::Good),
        (true, false) => ("Game over", Mood::Bad),
    };
    let mut document = Document::titled(title);
    document.add(Block::LargeNumber(position.score, "points"));
    let top_tile = Text::from(Span::Tile(position.variant, position.board.top()));
    let moves = phrases::grouped_count(position.moves.into(), "move");
    document.paragraph(top_tile.and(Text::dim(format!(" in {moves}"))));
    for line in lines {
        document.paragraph(line);
    }
    if position.over {
        document.list(tally(position));
    }
    scene.show_card(mood, document)
}

/// In a game that scores its board, what each kind of tile is worth.
fn tally(position: &Position) -> Vec<Text> {
    let variant = position.variant;
    let entry = |tile| {
        let count = position
            .board
            .tiles()
            .iter()
            .filter(|&&it| it == tile)
            .count() as u64;
        let points = variant.rules().tile_score(tile)? * count;
        let text = Text::from(Span::Tile(variant, tile))
            .and(Text::dim(format!(" x{count} = ")))
            .and(Text::number(points, Emphasis::Normal));
        (points > 0).then_some(text)
    };
    (EMPTY + 1..=position.board.top())
        .rev()
        .filter_map(entry)
        .collect()
}
