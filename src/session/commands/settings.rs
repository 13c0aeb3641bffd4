//! `/set`: a player's own settings.

use super::command::Args;
use crate::model::{Cause, KeySet, Settings, Theme};
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::turn::Turn;
use crate::ui::{Reply, SettingRow};

/// Values are read and written as indices into `choices`.
struct Setting {
    key: &'static str,
    choices: &'static [&'static str],
    get: fn(&Settings) -> usize,
    set: fn(&mut Settings, usize),
}

static SETTINGS: &[Setting] = &[
    Setting {
        key: "theme",
        choices: &["color", "mono"],
        get: |it| usize::from(it.theme == Some(Theme::Mono)),
        set: |it, index| it.theme = Some([Theme::Color, Theme::Mono][index]),
    },
    Setting {
        key: "keys",
        choices: &["wasd", "azerty", "dvorak"],
        get: |it| it.keys as usize,
        set: |it, index| it.keys = [KeySet::Wasd, KeySet::Azerty, KeySet::Dvorak][index],
    },
    Setting {
        key: "animation",
        choices: &["off", "on"],
        get: |it| it.animation.into(),
        set: |it, index| it.animation = index == 1,
    },
    Setting {
        key: "win",
        choices: &["continue", "pause"],
        get: |it| it.pause_on_win.into(),
        set: |it, index| it.pause_on_win = index == 1,
    },
    Setting {
        key: "chat",
        choices: &["off", "on"],
        get: |it| it.chat.into(),
        set: |it, index| it.chat = index == 1,
    },
];

/// Other words that people reach for.
const SYNONYMS: [(&str, &str); 2] = [("colour", "color"), ("qwerty", "wasd")];

pub fn set(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    let mut settings = context.seat.settings()?;
    if let [Some(key), value] = args.words()? {
        let Some(setting) = SETTINGS
            .iter()
            .find(|setting| setting.key.eq_ignore_ascii_case(key))
        else {
            let keys: Vec<_> = SETTINGS.iter().map(|setting| setting.key).collect();
            return Cause::BadArgument
                .refuse(format!("No setting {key}. There are {}.", keys.join(", ")));
        };
        let typed = value.unwrap_or_default().to_ascii_lowercase();
        let value = SYNONYMS
            .iter()
            .find(|synonym| synonym.0 == typed)
            .map_or(&*typed, |synonym| synonym.1);
        let Some(index) = setting.choices.iter().position(|&choice| choice == value) else {
            return Cause::BadArgument.refuse(format!(
                "No {0} {value:?}. Use /set {0} {1}",
                setting.key,
                setting.choices.join("|")
            ));
        };
        (setting.set)(&mut settings, index);
        context.seat.set_settings(settings, turn.now)?;
        context.note_change();
        if !context.output.is_protocol() {
            return Reply::Done(format!("{} is now {value}.", setting.key).into()).into();
        }
    }
    settings
        .theme
        .get_or_insert(if context.output.terminal().kind.has_colour() {
            Theme::Color
        } else {
            Theme::Mono
        });
    Reply::Settings(
        SETTINGS
            .iter()
            .map(|it| SettingRow {
                key: it.key,
                value: it.choices[(it.get)(&settings)],
                choices: it.choices,
            })
            .collect(),
    )
    .into()
}
