//! The main menu.

use super::play;
use crate::clock::Now;
use crate::game::Variant;
use crate::model::{Address, Refusal};
use crate::session::activities;
use crate::session::context::Context;
use crate::ui::Audience::Terminals;
use crate::ui::MenuItem;

pub fn items(context: &Context, now: Now) -> Result<Vec<MenuItem>, Refusal> {
    let item = MenuItem::new;
    let games = Variant::games().map(|game| play::item(game).summary(game.about().summary));
    let dailies = Variant::dailies().map(|game| {
        MenuItem::new(format!("Daily {game}"), format!("daily {}", game.name()))
            .summary("The same board for all")
    });
    // These get digits, which never follow `m` in a word. A stray move would spoil the day's only try.
    let numbered = games.chain(dailies).zip('1'..);
    let review = context.seat.player(|it| it.profile().last_game)?.map(|id| {
        MenuItem::new("Review the last", format!("review {}", id.0))
            .path(Address::of_game(id, None).path)
            .key('v')
    });
    let shown = activities::scene(&context.seat, now)?.state;

    let sections = [
        MenuItem::section("Play", numbered.map(|(item, key)| item.key(key))),
        MenuItem::section(
            "Play",
            [item("Board sizes", "menu games")
                .summary("From 3x3 to 10x10")
                .key('b')],
        ),
        MenuItem::section(
            "This game",
            [
                item("New game", "new").key('n').only_for(Terminals),
                item("Practice", "practice").key('p'),
                item("How to play", "rules").key('h'),
            ],
        ),
        MenuItem::section(
            "Together",
            [
                item("Race", "menu races").key('r'),
                item("Contests", "contests").key('f'),
                item("Online now", "who").path("watch".into()).key('o'),
                item("Live games", "watch").key('l'),
                item("Chat", "talk").key('c').only_for(Terminals),
                item("Tables", "menu tables")
                    .path(Address::path_of_table(&shown))
                    .key('t'),
            ],
        ),
        MenuItem::section(
            "Get better",
            [
                item("Puzzles", "puzzle").key('z'),
                item("A short lesson", "learn").key('x'),
            ],
        ),
        MenuItem::section("Your games", [item("Games", "games").key('g')]),
        MenuItem::section("Your games", review),
        MenuItem::section("Your games", [item("Statistics", "stats").key('i')]),
        MenuItem::section(
            "More",
            [
                item("Your account", "menu account").key('y'),
                item("Settings", "menu settings").key('e'),
                item("Help", "help").key('?').only_for(Terminals),
                item("Quit", "quit").key('q').only_for(Terminals),
            ],
        ),
    ];
    Ok(sections.concat())
}
