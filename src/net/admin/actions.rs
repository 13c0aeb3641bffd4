//! Carrying out an operator's request, and saying what was done.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Request, Response};
use crate::clock::{self, Now};
use crate::config::{Network, Source};
use crate::game::Variant;
use crate::hub::{Hub, Operator};
use crate::model::{Cause, GameId, Refusal, Table, Text};
use crate::name::Name;
use crate::store::{Sanction, SanctionKind};
use crate::ui::{self, Lines, Reply};

type Outcome = Result<(String, Value), Refusal>;

pub async fn perform(request: Request, hub: &Arc<Hub>, source: &Source) -> Response {
    // Debug output escapes whatever could steer a terminal. A health check asks for the status all day.
    let (described, routine) = (format!("{request:?}"), matches!(request, Request::Status));
    let outcome = act(request, hub, source, Now::read()).await;
    match &outcome {
        _ if routine => tracing::debug!("admin: status"),
        Ok(_) => tracing::info!("admin: {}", lower_first_word(&described)),
        Err(refusal) => tracing::warn!(
            "admin: {} failed: {:?}",
            lower_first_word(&described),
            refusal.message
        ),
    }
    match outcome {
        Ok((text, json)) => Response::Done { text, json },
        Err(Refusal {
            cause: Cause::BadArgument | Cause::TooLong,
            message,
        }) => Response::Wrong(message.into()),
        Err(refusal) => Response::Failed(refusal.message.into()),
    }
}

/// `ResetPassword { .. }` as `reset-password { .. }`, the way it is typed.
fn lower_first_word(described: &str) -> String {
    let (word, rest) = described.split_at(described.find(' ').unwrap_or(described.len()));
    let dashed: String = word
        .chars()
        .flat_map(|it| {
            it.is_uppercase()
                .then_some('-')
                .into_iter()
                .chain(it.to_lowercase())
        })
        .collect();
    format!("{}{rest}", dashed.trim_start_matches('-'))
}

fn done(text: String, mut fields: Value) -> Outcome {
    (fields["type"], fields["message"]) = (json!("ok"), json!(text));
    Ok((text, fields))
}

async fn act(request: Request, hub: &Arc<Hub>, source: &Source, now: Now) -> Outcome {
    let operator = Operator::new(hub.clone());
    let until =
        |duration: Option<i64>| duration.map(|duration| now.unix_ms.saturating_add(duration));
    match request {
        Request::Top { words, limit } => {
            let table = Table::parse(
                &words.iter().map(String::as_str).collect::<Vec<_>>(),
                Variant::default(),
            )?;
            let reply = Reply::Top(Box::new(hub.top(table, now.day(), limit.into(), None)));
            let mut bytes = Vec::new();
            ui::PLAIN.reply(
                &reply,
                &mut Lines {
                    bytes: &mut bytes,
                    ending: "\n",
                },
            );
            Ok((
                String::from_utf8_lossy(&bytes).trim_end().into(),
                ui::json::value(&reply),
            ))
        }
        Request::Who => Ok(who(&operator, now)),
        Request::Status => status(hub),
        Request::Kick { name } => {
            let name = name.parse()?;
            operator.kick(name, now)?;
            done(format!("Kicked {name}."), json!({}))
        }
        Request::Ban { target, duration } => {
            match (target.parse::<Network>(), target.parse::<Name>()) {
                (Ok(network), _) => {
                    let kicked = operator.ban_network(network, until(duration)).await?;
                    done(
                        format!(
                            "Banned {network} {}. Connections ended: {kicked}.",
                            term(until(duration))
                        ),
                        json!({ "kicked": kicked }),
                    )
                }
                (_, Ok(name)) => imposed(
                    "Banned",
                    operator
                        .sanction_player(SanctionKind::Ban, name, until(duration))
                        .await?,
                ),
                (Err(why), _) => Cause::BadArgument.refuse(format!("{why}, and it is no name")),
            }
        }
        Request::Mute { name, duration } => imposed(
            "Muted",
            operator
                .sanction_player(SanctionKind::Mute, name.parse()?, until(duration))
                .await?,
        ),
        Request::Unban { target } => lifted(
            operator.lift(SanctionKind::Ban, &target).await?,
            &target,
            "banned",
        ),
        Request::Unmute { name } => lifted(
            operator.lift(SanctionKind::Mute, &name).await?,
            &name,
            "muted",
        ),
        Request::Bans => Ok(bans(&operator.sanctions(now))),
        Request::Rename { old, new } => {
            match operator.rename_all(old.parse()?, new.parse()?).await? {
                0 => Cause::NotFound.refuse(format!("Nobody is called {old}.")),
                renamed => done(
                    format!("Renamed {old} to {new}. Players renamed: {renamed}."),
                    json!({ "renamed": renamed }),
                ),
            }
        }
        Request::Strike { id } => done(
            format!(
                "Struck game {id} of {}.",
                operator.strike(GameId(id)).await?
            ),
            json!({}),
        ),
        Request::ResetPassword { name } => {
            let password = operator.reset_password(name.parse()?).await?;
            done(
                format!("The password of {name} is now {password}"),
                json!({ "password": password }),
            )
        }
        Request::Announce { text } => {
            let text = Text::new(&text.join(" "))?;
            operator.announce(text);
            done("Announced.".into(), json!({}))
        }
        // The caller makes the copy, with its own right to write wherever it is to go.
        Request::Backup { file } => {
            let complete = hub.save_all().await.is_ok();
            let caveat = if complete {
                ""
            } else {
                " Saving fails, so it lacks the latest moves."
            };
            done(
                format!("Backed up to {}.{caveat}", file.display()),
                json!({ "file": file, "complete": complete }),
            )
        }
        Request::Reload => {
            let fixed = super::super::reload(hub, source).map_err(|error| {
                Cause::BadArgument.because(format!("{error}; the old settings stay"))
            })?;
            let text = match (&source.file, fixed.is_empty()) {
                (None, _) => {
                    "The server was started without a settings file, so nothing changed.".into()
                }
                (_, true) => "Reloaded.".into(),
                (_, false) => format!("Reloaded. These need a restart: {}.", fixed.join(", ")),
            };
            done(text, json!({ "needs_restart": fixed }))
        }
    }
}

fn term(until: Option<i64>) -> String {
    until.map_or_else(
        || "for good".into(),
        |until| format!("until {}", clock::utc(until)),
    )
}

fn describe(
    Sanction {
        target,
        player,
        network,
        until,
        ..
    }: &Sanction,
) -> String {
    let address = network
        .filter(|_| player.is_some())
        .map(|network| format!(" and {network}"))
        .unwrap_or_default();
    format!("{target}{address} {}", term(*until))
}

fn imposed(verb: &str, sanction: Sanction) -> Outcome {
    done(format!("{verb} {}.", describe(&sanction)), json!({}))
}

fn lifted(count: usize, target: &str, state: &str) -> Outcome {
    match count {
        0 => Cause::NotFound.refuse(format!("{target} is not {state}.")),
        _ => done(format!("{target} is no longer {state}."), json!({})),
    }
}

fn bans(sanctions: &[Sanction]) -> (String, Value) {
    let of_kind = |kind| {
        sanctions
            .iter()
            .filter(move |sanction| sanction.kind == kind)
    };
    let lines = |kind, word: &'static str| {
        of_kind(kind).map(move |sanction| format!("{word} {}", describe(sanction)))
    };
    let text = lines(SanctionKind::Ban, "ban ")
        .chain(lines(SanctionKind::Mute, "mute"))
        .collect::<Vec<_>>()
        .join("\n");
    let object = |it: &Sanction| json!({ "target": it.target, "network": it.network.map(|it| it.to_string()), "until": it.until.map(clock::utc) });
    let objects = |kind| of_kind(kind).map(object).collect::<Vec<_>>();
    let json = json!({ "type": "bans", "bans": objects(SanctionKind::Ban), "mutes": objects(SanctionKind::Mute) });
    (
        if text.is_empty() {
            "No bans or mutes.".into()
        } else {
            text
        },
        json,
    )
}

fn who(operator: &Operator, now: Now) -> (String, Value) {
    let (players, addresses): (Vec<_>, Vec<_>) = operator.who(now).into_iter().unzip();
    let mut text = format!("{} online", players.len());
    for (it, address) in players.iter().zip(&addresses) {
        let bot = if it.bot { " (bot)" } else { "" };
        text += &format!(
            "\n{:17} {address:15} {:>8}  {} {}{bot}",
            it.handle,
            it.score,
            it.doing.word(),
            it.variant
        );
    }
    let mut json = ui::json::value(&Reply::Who {
        online: players.len(),
        players,
        page: 1,
        pages: 1,
    });
    addresses
        .iter()
        .enumerate()
        .for_each(|(index, address)| json["players"][index]["address"] = json!(address));
    (text, json)
}

fn status(hub: &Hub) -> Outcome {
    let (status, metrics) = (hub.status(), &hub.metrics);
    if !status.saving {
        return Cause::Unavailable.refuse(format!(
            "The server is up with {} online, but saving fails: see its log.",
            status.online
        ));
    }
    let mut json = json!(status);
    json["version"] = json!(env!("CARGO_PKG_VERSION"));
    json["uptime_seconds"] = json!(hub.started.elapsed().as_secs());
    json["tasks"] = json!(
        tokio::runtime::Handle::current()
            .metrics()
            .num_alive_tasks()
    );
    (json["moves"], json["games"], json["panics"]) = (
        json!(metrics.moves.get()),
        json!(metrics.games.get()),
        json!(metrics.panics.get()),
    );
    let fields = json.as_object().into_iter().flatten();
    let text: Vec<_> = fields
        .map(|(key, value)| format!("{key:18} {}", value.to_string().trim_matches('"')))
        .collect();
    json["type"] = json!("status");
    Ok((text.join("\n"), json))
}
