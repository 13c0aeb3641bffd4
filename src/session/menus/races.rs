//! The menu of races.

use crate::model::Level;
use crate::session::context::Context;
use crate::ui::{FieldKind, FormField, MenuItem, phrases};

/// As many hosted races as fit a small terminal beside the other items.
const MOST_HOSTED: usize = 4;

pub fn items(context: &Context) -> Vec<MenuItem> {
    let lobby = MenuItem::new("Race anyone", "race")
        .summary("If nobody comes, the solver races you")
        .key('r');
    let hosted = context.seat.hub().hosted_races(MOST_HOSTED).into_iter();
    let hosted = hosted.map(|race| {
        MenuItem::new(
            format!("Join {}", race.host),
            format!("join {}", race.host.name),
        )
        .summary(phrases::race_settings(race.settings))
    });
    let invite = MenuItem::new("Invite", "invite")
        .summary("A private race of up to eight")
        .fields([FormField::new("Their name", FieldKind::Word)])
        .key('i');
    let host = MenuItem::new("Host", "host")
        .summary("Rounds and points, for up to 32")
        .fields(host_fields())
        .key('h');
    let solver = Level::ALL.into_iter().zip('1'..).map(|(level, key)| {
        let word = level.word();
        let label = word[..1].to_uppercase() + &word[1..];
        MenuItem::new(label, format!("race solver {word}")).key(key)
    });
    let ghosts = [
        MenuItem::new("Your best", "race best").key('y'),
        MenuItem::new("Today's best", "race today").key('t'),
    ];
    [
        MenuItem::section(
            "With people",
            [lobby].into_iter().chain(hosted).chain([invite, host]),
        ),
        MenuItem::section("Against the solver", solver),
        MenuItem::section("Against a ghost", ghosts),
    ]
    .concat()
}

fn host_fields() -> [FormField; 3] {
    [
        FormField::game(),
        FormField::new("First to tile", FieldKind::Number).optional("to"),
        FormField::new("Seconds", FieldKind::Number).optional("for"),
    ]
}
