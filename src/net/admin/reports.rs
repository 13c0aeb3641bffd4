//! Builds the reports for the admin commands that only read.

use serde_json::json;

use super::request::Report;
use crate::clock::{self, Now};
use crate::game::Variant;
use crate::hub::{Hub, Operator};
use crate::model::{AbuseReport, Cause, Refusal, Table};
use crate::store::{Sanction, SanctionKind};
use crate::ui::Report as _;
use crate::ui::document::text;
use crate::ui::reports::{Leaders, Who};

pub fn top(hub: &Hub, words: &[String], limit: usize, now: Now) -> Result<Report, Refusal> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let table = Table::parse(&words, Variant::default())?;
    let leaders = Leaders {
        top: hub.top(table, now.day(), limit, None),
        links: Vec::new(),
    };
    Ok(Report {
        text: text::lines(&leaders.document(), usize::MAX).join("\n"),
        json: leaders.json(),
    })
}

pub fn who(operator: &Operator, now: Now) -> Report {
    let (players, addresses): (Vec<_>, Vec<_>) = operator.who(now).into_iter().unzip();
    let online = players.len();
    let mut text = format!("{online} online");
    for (player, address) in players.iter().zip(&addresses) {
        text += &format!(
            "\n{:17} {address:15} {:>8}  {} {}{}",
            player.handle,
            player.score,
            player.doing.word(),
            player.variant,
            if player.bot { " (bot)" } else { "" },
        );
    }
    let who = Who {
        online,
        players,
        page: 1,
        pages: 1,
        reader: None,
    };
    let mut json = who.json();
    for (index, address) in addresses.iter().enumerate() {
        json["players"][index]["address"] = json!(address);
    }
    Report { text, json }
}

pub fn status(hub: &Hub) -> Result<Report, Refusal> {
    let status = hub.status();
    if !status.saving {
        return Cause::Unavailable.refuse(format!(
            "The server is up with {} online, but saving fails: see its log.",
            status.online
        ));
    }
    let runtime = tokio::runtime::Handle::current();
    let mut json = json!(status);
    json["version"] = json!(env!("CARGO_PKG_VERSION"));
    json["uptime_seconds"] = json!(hub.started.elapsed().as_secs());
    json["tasks"] = json!(runtime.metrics().num_alive_tasks());
    json["moves"] = json!(hub.metrics.moves.get());
    json["games"] = json!(hub.metrics.games.get());
    json["panics"] = json!(hub.metrics.panics.get());

    if let Some(ssh) = hub.ssh.get() {
        json["ssh_host_key"] = json!(ssh.host_key.to_string());
    }
    if let Some(domain) = hub.config().domain.name() {
        let expiry = hub.metrics.certificate_expiry.get();
        json["domain"] = json!(domain);
        json["certificate_expires"] = json!((expiry != 0).then(|| clock::utc(expiry * 1000)));
    }
    let mut lines = Vec::new();
    for (key, value) in json.as_object().into_iter().flatten() {
        lines.push(format!("{key:19} {}", value.to_string().trim_matches('"')));
    }
    json["type"] = json!("status");
    Ok(Report {
        text: lines.join("\n"),
        json,
    })
}

/// Lists the bans, and then the mutes.
pub fn bans(sanctions: &[Sanction]) -> Report {
    let mut lines = Vec::new();
    let mut json = json!({ "type": "bans" });
    for (kind, word, field) in [
        (SanctionKind::Ban, "ban", "bans"),
        (SanctionKind::Mute, "mute", "mutes"),
    ] {
        let mut objects = Vec::new();
        for sanction in sanctions.iter().filter(|it| it.kind == kind) {
            lines.push(format!("{word:4} {}", describe(sanction)));
            objects.push(json!({
                "target": sanction.target,
                "network": sanction.network.map(|it| it.to_string()),
                "until": sanction.until.map(clock::utc),
            }));
        }
        json[field] = json!(objects);
    }
    if lines.is_empty() {
        lines.push("No bans or mutes.".into());
    }
    Report {
        text: lines.join("\n"),
        json,
    }
}

/// Lists what players have reported.
pub fn abuse(reports: &[AbuseReport]) -> Report {
    let mut lines = Vec::new();
    let mut objects = Vec::new();
    for report in reports {
        let AbuseReport {
            name,
            reporter_name,
            network,
            comment,
            ..
        } = report;
        let (at, id) = (clock::utc(report.made_at), report.player.0);
        let from = network
            .as_ref()
            .map(|it| format!(" from {it}"))
            .unwrap_or_default();
        lines.push(format!(
            "{at} {reporter_name} reports {name} (id {id}{from}): {comment}"
        ));
        let mut said = Vec::new();
        for line in &report.lines {
            let (at, channel) = (clock::utc(line.at), json!(line.channel));
            lines.push(format!(
                "  {at} {}: {}",
                channel.as_str().unwrap_or_default(),
                line.text
            ));
            said.push(json!({ "at": at, "channel": channel, "text": line.text }));
        }
        objects.push(json!({ "at": at, "reporter": reporter_name, "name": name, "id": id.to_string(), "network": network, "text": comment, "lines": said }));
    }
    if lines.is_empty() {
        lines.push("No reports.".into());
    }
    Report {
        text: lines.join("\n"),
        json: json!({ "type": "reports", "reports": objects }),
    }
}

/// Describes a sanction's target and duration.
pub fn describe(sanction: &Sanction) -> String {
    let address = match (sanction.player, sanction.network) {
        (Some(_), Some(network)) if sanction.kind == SanctionKind::Mute => {
            format!(" and newcomers from {network}")
        }
        (Some(_), Some(network)) => format!(" and {network}"),
        _ => String::new(),
    };
    format!("{}{address} {}", sanction.target, term(sanction.until))
}

/// Describes how long a sanction lasts.
pub fn term(until: Option<i64>) -> String {
    match until {
        Some(until) => format!("until {}", clock::utc(until)),
        None => "for good".into(),
    }
}
