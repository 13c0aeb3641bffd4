//! `/set`: a player's own settings.

use super::command::Args;
use crate::model::{Blocks, Cause, KeySet, Settings, Theme};
use crate::session::answer::Outcome;
use crate::session::context::Context;
use crate::session::menus::fit;
use crate::session::turn::Turn;
use crate::ui::Audience::{self, Everyone, Terminals};
use crate::ui::reports::{SettingValue, SettingValues};
use crate::ui::{Menu, MenuItem, Reply};

/// One thing that `/set` changes. Its values are read and written as indices into `choices`.
pub struct Setting {
    pub key: &'static str,
    pub choices: &'static [&'static str],
    /// Its label in the menu.
    title: &'static str,
    pub summary: &'static str,
    audience: Audience,
    get: fn(&Settings) -> usize,
    set: fn(&mut Settings, usize),
}

pub static SETTINGS: &[Setting] = &[
    Setting {
        key: "theme",
        title: "Theme",
        audience: Terminals,
        choices: &["color", "mono"],
        summary: "Colours, or a grid of lines",
        get: |it| usize::from(it.theme == Some(Theme::Mono)),
        set: |it, index| it.theme = Some([Theme::Color, Theme::Mono][index]),
    },
    Setting {
        key: "keys",
        title: "Keys",
        audience: Terminals,
        choices: &["wasd", "azerty", "dvorak"],
        summary: "The letters that move",
        get: |it| it.keys as usize,
        set: |it, index| it.keys = [KeySet::Wasd, KeySet::Azerty, KeySet::Dvorak][index],
    },
    Setting {
        key: "animation",
        title: "Animation",
        audience: Terminals,
        choices: &["off", "on"],
        summary: "Tiles slide, merges flash",
        get: |it| it.animation.into(),
        set: |it, index| it.animation = index == 1,
    },
    Setting {
        key: "win",
        title: "At a win",
        audience: Everyone,
        choices: &["continue", "pause"],
        summary: "Whether a win pauses the game",
        get: |it| it.pause_on_win.into(),
        set: |it, index| it.pause_on_win = index == 1,
    },
    Setting {
        key: "chat",
        title: "Chat",
        audience: Everyone,
        choices: &["off", "on"],
        summary: "Other players' chat, and the news",
        get: |it| it.chat.into(),
        set: |it, index| it.chat = index == 1,
    },
    Setting {
        key: "blocks",
        title: "Blocks",
        audience: Terminals,
        choices: &["auto", "on", "off"],
        summary: "Turn this off if tiles look broken",
        get: |it| it.blocks as usize,
        set: |it, index| it.blocks = [Blocks::Auto, Blocks::On, Blocks::Off][index],
    },
    Setting {
        key: "speech",
        title: "Speech",
        audience: Terminals,
        choices: &["full", "brief"],
        summary: "Whether /plain reads each board",
        get: |it| it.brief.into(),
        set: |it, index| it.brief = index == 1,
    },
];

/// Other spellings that are accepted.
const SYNONYMS: [(&str, &str); 2] = [("colour", "color"), ("qwerty", "wasd")];

pub fn set(context: &mut Context, args: Args, turn: &mut Turn) -> Outcome {
    if let [Some(key), value] = args.words()? {
        let Some(setting) = named(key) else {
            let keys: Vec<&str> = SETTINGS.iter().map(|setting| setting.key).collect();
            return Cause::BadArgument
                .refuse(format!("No setting {key}. There are {}.", keys.join(", ")));
        };

        let typed = value.unwrap_or_default().to_ascii_lowercase();
        let synonym = SYNONYMS.iter().find(|(other, _)| *other == typed);
        let value = synonym.map_or(&*typed, |(_, own)| own);
        let Some(index) = setting.choices.iter().position(|&choice| choice == value) else {
            return Cause::BadArgument.refuse(format!(
                "No {0} {value:?}. Use /set {0} {1}",
                setting.key,
                setting.choices.join("|")
            ));
        };
        context.prepare_change(turn.now);
        let mut settings = context.settings;
        (setting.set)(&mut settings, index);
        context.seat.act(|hall, me| {
            hall.change_player(me, turn.now, |player, _| Ok(player.set_settings(settings)))
        })?;
        context.reload_settings();

        if !context.output.is_json() {
            return Reply::done(format!("{} is now {value}.", setting.key)).into();
        }
    }
    if context.output.is_page() {
        return Reply::report(menu(context)).into();
    }
    Reply::report(SettingValues(rows(context))).into()
}

/// The menu of settings, with their values as they are now.
pub fn menu(context: &Context) -> Menu {
    fit("Settings".into(), menu_items(context), context)
}

/// A menu item for each setting, with its value. Picking it changes the setting
/// to its next value.
pub fn menu_items(context: &Context) -> Vec<MenuItem> {
    let item = |((setting, row), key): ((&Setting, SettingValue), char)| {
        let choices = row.choices.iter().cycle();
        let next = choices.skip_while(|&&it| it != row.value).nth(1);
        let command = format!("set {} {}", row.key, next.unwrap_or(&row.value));
        MenuItem {
            value: Some(row.value.into()),
            ..MenuItem::new(setting.title, command)
                .summary(row.summary)
                .only_for(setting.audience)
                .key(key)
        }
    };
    let settings = SETTINGS.iter().zip(rows(context)).zip('1'..).map(item);
    let speech = MenuItem::new("Screen reader", "plain")
        .only_for(Terminals)
        .key('0');
    MenuItem::section("Pick one to change it", settings.chain([speech]))
}

pub fn words(earlier: &[&str]) -> Vec<&'static str> {
    match earlier {
        [] => SETTINGS.iter().map(|setting| setting.key).collect(),
        [key] => named(key).map_or_else(Vec::new, |setting| setting.choices.to_vec()),
        _ => Vec::new(),
    }
}

fn named(key: &str) -> Option<&'static Setting> {
    SETTINGS
        .iter()
        .find(|setting| setting.key.eq_ignore_ascii_case(key))
}

fn rows(context: &Context) -> Vec<SettingValue> {
    let mut settings = context.settings;
    settings.theme = Some(if context.window().colour {
        Theme::Color
    } else {
        Theme::Mono
    });
    let row = |it: &Setting| SettingValue {
        key: it.key,
        value: it.choices[(it.get)(&settings)],
        summary: it.summary,
        choices: it.choices,
    };
    SETTINGS.iter().map(row).collect()
}
