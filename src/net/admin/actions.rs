//! Carrying out an operator's request, and saying what was done.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::reports::{self, Report, describe, term};
use super::request::{Request, Response};
use crate::clock::Now;
use crate::config::{Network, Source};
use crate::hub::{Hub, Operator};
use crate::model::{Cause, GameId, Refusal, Text};
use crate::name::Name;
use crate::net::reload::reload;
use crate::store::SanctionKind;

type Outcome = Result<Report, Refusal>;

/// Carries out a request, and logs it.
pub async fn perform(request: Request, hub: &Arc<Hub>, source: &Source) -> Response {
    // A health check asks for the status all day.
    let is_routine = matches!(request, Request::Status);
    let logged = as_logged(&request);
    let outcome = act(request, hub, source, Now::read()).await;
    match &outcome {
        _ if is_routine => tracing::debug!("admin: {logged}"),
        Ok(_) => tracing::info!("admin: {logged}"),
        Err(refusal) => tracing::warn!("admin: {logged} failed: {:?}", refusal.message),
    }
    match outcome {
        Ok(Report { text, json }) => Response::Done { text, json },
        Err(Refusal {
            cause: Cause::BadArgument | Cause::TooLong,
            message,
        }) => Response::Wrong(message.into()),
        Err(refusal) => Response::Failed(refusal.message.into()),
    }
}

/// `ResetPassword { .. }` as `reset-password { .. }`, the way it is typed. Debug output escapes
/// whatever could steer a terminal.
fn as_logged(request: &Request) -> String {
    let described = format!("{request:?}");
    let (word, rest) = described.split_at(described.find(' ').unwrap_or(described.len()));
    let mut logged = String::new();
    for letter in word.chars() {
        if letter.is_ascii_uppercase() && !logged.is_empty() {
            logged.push('-');
        }
        logged.push(letter.to_ascii_lowercase());
    }
    logged + rest
}

async fn act(request: Request, hub: &Arc<Hub>, source: &Source, now: Now) -> Outcome {
    let operator = Operator::new(hub.clone());
    let until = |duration: Option<i64>| duration.map(|it| now.unix_ms.saturating_add(it));
    match request {
        Request::Top { words, limit } => reports::top(hub, &words, limit.into(), now),
        Request::Who => Ok(reports::who(&operator, now)),
        Request::Status => reports::status(hub),
        Request::Bans => Ok(reports::bans(&operator.sanctions(now))),
        Request::Kick { name } => {
            let name = name.parse()?;
            operator.kick(name, now)?;
            done(format!("Kicked {name}."))
        }
        Request::Ban { target, duration } => ban(&operator, &target, until(duration)).await,
        Request::Mute { name, duration } => {
            let mute = operator.sanction_player(SanctionKind::Mute, name.parse()?, until(duration));
            done(format!("Muted {}.", describe(&mute.await?)))
        }
        Request::Unban { target } => lift(&operator, SanctionKind::Ban, &target).await,
        Request::Unmute { name } => lift(&operator, SanctionKind::Mute, &name).await,
        Request::Rename { old, new } => rename(&operator, &old, &new).await,
        Request::Strike { id } => {
            let player = operator.strike(GameId(id)).await?;
            done(format!("Struck game {id} of {player}."))
        }
        Request::ResetPassword { name } => {
            let password = operator.reset_password(name.parse()?).await?;
            let text = format!("The password of {name} is now {password}");
            done_with(text, json!({ "password": password }))
        }
        Request::Announce { text } => {
            operator.announce(Text::new(&text.join(" "))?);
            done("Announced.".into())
        }
        Request::Backup { file } => prepare_backup(hub, &file).await,
        Request::Reload => reload_settings(hub, source),
    }
}

fn done(text: String) -> Outcome {
    done_with(text, json!({}))
}

/// `json` is an object of further fields.
fn done_with(text: String, mut json: Value) -> Outcome {
    json["type"] = json!("ok");
    json["message"] = json!(text);
    Ok(Report { text, json })
}

async fn ban(operator: &Operator, target: &str, until: Option<i64>) -> Outcome {
    match (target.parse::<Network>(), target.parse::<Name>()) {
        (Ok(network), _) => {
            let kicked = operator.ban_network(network, until).await?;
            let text = format!(
                "Banned {network} {}. Connections ended: {kicked}.",
                term(until)
            );
            done_with(text, json!({ "kicked": kicked }))
        }
        (_, Ok(name)) => {
            let ban = operator
                .sanction_player(SanctionKind::Ban, name, until)
                .await?;
            done(format!("Banned {}.", describe(&ban)))
        }
        (Err(why), _) => Cause::BadArgument.refuse(format!("{why}, and it is no name")),
    }
}

async fn lift(operator: &Operator, kind: SanctionKind, target: &str) -> Outcome {
    let state = match kind {
        SanctionKind::Ban => "banned",
        SanctionKind::Mute => "muted",
    };
    if operator.lift(kind, target).await? == 0 {
        return Cause::NotFound.refuse(format!("{target} is not {state}."));
    }
    done(format!("{target} is no longer {state}."))
}

async fn rename(operator: &Operator, old: &str, new: &str) -> Outcome {
    let renamed = operator.rename_all(old.parse()?, new.parse()?).await?;
    if renamed == 0 {
        return Cause::NotFound.refuse(format!("Nobody is called {old}."));
    }
    let text = format!("Renamed {old} to {new}. Players renamed: {renamed}.");
    done_with(text, json!({ "renamed": renamed }))
}

/// The caller makes the copy, with its own right to write wherever that is to go.
async fn prepare_backup(hub: &Hub, file: &Path) -> Outcome {
    let complete = hub.save_all().await.is_ok();
    let mut text = format!("Backed up to {}.", file.display());
    if !complete {
        text += " Saving fails, so it lacks the latest moves.";
    }
    done_with(text, json!({ "file": file, "complete": complete }))
}

fn reload_settings(hub: &Hub, source: &Source) -> Outcome {
    let fixed = reload(hub, source)
        .map_err(|error| Cause::BadArgument.because(format!("{error}; the old settings stay")))?;
    let text = if source.file.is_none() {
        "The server was started without a settings file, so nothing changed.".into()
    } else if fixed.is_empty() {
        "Reloaded.".into()
    } else {
        format!("Reloaded. These need a restart: {}.", fixed.join(", "))
    };
    done_with(text, json!({ "needs_restart": fixed }))
}
