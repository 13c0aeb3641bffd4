//! Actions and menus as the buttons, links and forms of a web page.
//!
//! The game's page sends a control's `data-command`. Other pages have no socket, and follow its link.

use maud::{Markup, html};

use crate::ui::{Action, FieldKind, FormField, Menu, MenuItem};

pub fn buttons(actions: &[Action], root: &str) -> Markup {
    html! { @for action in actions { (button(action, "button", root)) } }
}

pub fn button(action: &Action, class: &str, root: &str) -> Markup {
    control(action, class, html! { (action.label) }, root)
}

pub fn menu(menu: &Menu, root: &str) -> Markup {
    html! {
        @for section in menu.items.chunk_by(|a, b| a.section == b.section) {
            h3 { (section[0].section) }
            .menu.explained[section.iter().any(|item| !item.summary.is_empty())] {
                @for item in section { (control(&item.action, "button", item_content(item), root)) }
            }
        }
    }
}

fn item_content(item: &MenuItem) -> Markup {
    html! {
        span { (item.words()) }
        @if !item.summary.is_empty() { " " small { (item.summary) } }
    }
}

fn control(action: &Action, class: &str, content: Markup, root: &str) -> Markup {
    let command = format!("/{}", action.command);
    html! {
        @if !action.fields.is_empty() {
            details.form name="forms" {
                summary class=(class) { (content) }
                form data-command=(command) {
                    @for it in &action.fields { (field(it)) }
                    p.complaint role="alert" {}
                    button.main { (action.label) }
                }
            }
        } @else if let Some(path) = &action.path {
            // Tables and the list of players open over the game. A replay needs the whole window.
            @let is_sheet = path.starts_with("top") || path == "watch";
            @let stays = !is_sheet && !path.starts_with("game/") && !action.command.is_empty();
            a class=(class) href={ (root) (path) } data-sheet[is_sheet] data-command=[stays.then_some(command)] {
                (content)
            }
        } @else {
            button type="button" class=(class) data-command=(command) data-key=[action.key_name()] { (content) }
        }
    }
}

fn field(field: &FormField) -> Markup {
    let input = |kind: &str, autocomplete: &str| {
        html! {
            input type=(kind) autocomplete=(autocomplete) required[!field.is_optional] data-word=(field.word)
                data-one-word[!matches!(field.kind, FieldKind::Code | FieldKind::Message)]
                inputmode=[(field.kind == FieldKind::Number).then_some("numeric")]
                placeholder=[field.is_optional.then_some("optional")]
                autocapitalize="none" spellcheck=(field.kind == FieldKind::Message);
        }
    };
    html! {
        label {
            (field.label)
            @match &field.kind {
                FieldKind::Word | FieldKind::Code | FieldKind::Number | FieldKind::Message => (input("text", "off")),
                FieldKind::Username => (input("text", "username")),
                FieldKind::Password => (input("password", "current-password")),
                FieldKind::NewPassword => (input("password", "new-password")),
                FieldKind::Choice(choices) => select data-word=(field.word) {
                    @for (label, words) in choices { option value=(words) { (label) } }
                }
            }
        }
        @if field.kind == FieldKind::NewPassword {
            label { "Repeat the password" input type="password" autocomplete="new-password" required data-repeats; }
        }
    }
}
