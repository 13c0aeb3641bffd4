//! Carries out an operator's request, and reports the result.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use futures::FutureExt;
use serde_json::{Value, json};

use super::reports::{self, describe, term};
use super::request::{Report, Request, Response};
use crate::clock::Now;
use crate::config::{Network, Source, excerpt};
use crate::hub::{Hub, Lookup, Moderator, Operator};
use crate::model::{Cause, GameId, Refusal, SanctionLength, Text};

use crate::net::reload::reload;
use crate::store::SanctionKind;

type Outcome = Result<Report, Refusal>;

/// The length limit for a logged request, and for an error message, which may quote the request.
const MAX_CHARACTERS: usize = 600;

/// Carries out a request, and logs it. A bug in one request fails only that request.
pub async fn perform(request: Request, hub: &Arc<Hub>, source: &Source) -> Response {
    // A health check requests the status constantly, so that is logged only at debug level.
    let is_routine = matches!(request, Request::Status);
    let now = Now::read();
    let logged = as_logged(&request, now);
    let logged = excerpt(&logged, MAX_CHARACTERS);
    let outcome = AssertUnwindSafe(act(request, hub, source, now)).catch_unwind();
    let outcome = outcome.await.unwrap_or_else(|_| {
        hub.metrics.panics.inc();
        Cause::Unavailable.refuse("The request failed because of a bug. See the server's log.")
    });
    match outcome {
        Ok(report) => {
            if is_routine {
                tracing::debug!("admin: {logged}");
            } else {
                tracing::info!("admin: {logged}");
            }
            Response::Done(report)
        }
        Err(refusal) => {
            let message = excerpt(&refusal.message, MAX_CHARACTERS).into_owned();
            if is_routine {
                tracing::debug!("admin: {logged} failed: {message:?}");
            } else {
                tracing::warn!("admin: {logged} failed: {message:?}");
            }
            match refusal.cause {
                Cause::BadArgument | Cause::TooLong => Response::Invalid(message),
                _ => Response::Failed(message),
            }
        }
    }
}

/// The request's command and arguments. Text is quoted, which escapes any terminal control codes.
fn as_logged(request: &Request, now: Now) -> String {
    let term = |duration| SanctionLength::new(now.unix_ms, end_of(duration, now));
    match request {
        Request::Ban { target, duration } => format!("ban {target:?} {}", term(*duration)),
        Request::Mute { name, duration } => format!("mute {name:?} {}", term(*duration)),
        Request::Backup { file } => format!("backup {file:?} begins"),
        Request::BackupEnded { file, .. } => format!("backup {file:?}"),
        Request::Announce { text } => format!("announce {:?}", text.join(" ")),
        Request::Top { words, .. } => format!("top {:?}", words.join(" ")),
        Request::Kick { name } => format!("kick {name:?}"),
        Request::Unban { target } => format!("unban {target:?}"),
        Request::Unmute { name } => format!("unmute {name:?}"),
        Request::Rename { old, new } => format!("rename {old:?} {new:?}"),
        Request::Strike { id } => format!("strike {id}"),
        Request::RemoveContest { name } => format!("remove-contest {name:?}"),
        Request::ResetPassword { name } => format!("reset-password {name:?}"),
        Request::Reports { clear: true } => "reports --clear".into(),
        Request::Reports { clear: false } => "reports".into(),
        Request::Who => "who".into(),
        Request::Status => "status".into(),
        Request::Bans => "bans".into(),
        Request::Reload => "reload".into(),
    }
}

/// When a sanction that starts now expires, or `None` if it is permanent.
fn end_of(duration: Option<i64>, now: Now) -> Option<i64> {
    duration.map(|milliseconds| now.unix_ms.saturating_add(milliseconds))
}

async fn act(request: Request, hub: &Arc<Hub>, source: &Source, now: Now) -> Outcome {
    let (operator, moderator) = (Operator::new(hub.clone()), Moderator::new(hub.clone()));
    #[cfg(debug_assertions)]
    panic_if_asked(&request);
    match request {
        Request::Top { words, limit } => reports::top(hub, &words, limit.into(), now),
        Request::Who => Ok(reports::who(&operator, now)),
        Request::Status => reports::status(hub),
        Request::Bans => Ok(reports::bans(&moderator.sanctions(now))),
        Request::Reports { clear } => Ok(reports::abuse(&operator.reports(clear).await?)),
        Request::Kick { name } => {
            let name = name.parse()?;
            operator.kick(name, now)?;
            done(format!("Kicked {name}."))
        }
        Request::Ban { target, duration } => {
            ban(&moderator, &target, end_of(duration, now), now).await
        }
        Request::Mute { name, duration } => {
            let until = end_of(duration, now);
            let mute = moderator.sanction_player(SanctionKind::Mute, name.parse()?, until, now);
            done(format!("Muted {}.", describe(&mute.await?)))
        }
        Request::Unban { target } => lift(&moderator, SanctionKind::Ban, &target).await,
        Request::Unmute { name } => lift(&moderator, SanctionKind::Mute, &name).await,
        Request::Rename { old, new } => rename(&operator, &old, &new).await,
        Request::Strike { id } => strike(&operator, id).await,
        Request::RemoveContest { name } => {
            operator.contests(now).delete(name.parse()?).await?;
            done(format!("Removed the contest {name}."))
        }
        Request::ResetPassword { name } => {
            let (password, ended) = operator.reset_password(name.parse()?).await?;
            let mut text = format!("The password of {name} is now {password}");
            if let Some(ended) = ended.sentence() {
                text += &format!("\n{ended}");
            }
            done_with(text, json!({ "password": password }))
        }
        Request::Announce { text } => {
            operator.announce(Text::new(&text.join(" "))?);
            done("Announced.".into())
        }
        Request::Backup { file } => prepare_backup(hub, &file).await,
        Request::BackupEnded { failure, .. } => match failure {
            Some(failure) => Cause::Unavailable.refuse(failure),
            None => done(String::new()),
        },
        Request::Reload => reload_settings(hub, source),
    }
}

/// Panics on demand, so that a test can check that the server survives a panic.
#[cfg(debug_assertions)]
fn panic_if_asked(request: &Request) {
    if matches!(request, Request::Bans) && std::env::var_os("TILEHALL_TEST_PANIC").is_some() {
        panic!("asked for by a test");
    }
}

fn done(text: String) -> Outcome {
    done_with(text, json!({}))
}

/// A successful outcome. `json` is an object with extra fields for the JSON report.
fn done_with(text: String, mut json: Value) -> Outcome {
    json["type"] = json!("ok");
    json["message"] = json!(text);
    Ok(Report { text, json })
}

async fn ban(moderator: &Moderator, target: &str, until: Option<i64>, now: Now) -> Outcome {
    match (target.parse::<Network>(), target.parse::<Lookup>()) {
        (Ok(network), _) => {
            let kicked = moderator.ban_network(network, until, now).await?;
            let text = format!(
                "Banned {network} {}. Connections ended: {kicked}.",
                term(until)
            );
            done_with(text, json!({ "kicked": kicked }))
        }
        (_, Ok(name)) => {
            let ban = moderator
                .sanction_player(SanctionKind::Ban, name, until, now)
                .await?;
            done(format!("Banned {}.", describe(&ban)))
        }
        (Err(why), _) => Cause::BadArgument.refuse(format!("{why}, and it is not a valid name")),
    }
}

async fn lift(moderator: &Moderator, kind: SanctionKind, target: &str) -> Outcome {
    let state = match kind {
        SanctionKind::Ban => "banned",
        SanctionKind::Mute => "muted",
    };
    if moderator.lift(kind, target).await? == 0 {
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

async fn strike(operator: &Operator, id: u64) -> Outcome {
    let strike = operator.strike(GameId(id)).await?;
    let mut text = format!("Struck game {id} of {}.", strike.player);
    if !strike.is_recounted {
        text += " The server is still searching for their next best game.";
    }
    done(text)
}

/// Saves pending changes before a backup. The `admin` process makes the copy itself, so that the
/// target is written with the operator's permissions.
async fn prepare_backup(hub: &Hub, file: &Path) -> Outcome {
    let complete = hub.save_all().await.is_ok() && !hub.has_rejected_changes();
    let mut text = format!("Backed up to {}.", file.display());
    if !complete {
        text += " Saving is failing, so the backup lacks the latest moves.";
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
