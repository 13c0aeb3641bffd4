//! Putting together a player's report about another.

use super::coordinator::Hall;
use super::mail::HeardLine;
use crate::clock::Now;
use crate::model::{AbuseReport, Cause, PlayerId, Refusal, ReportedLine};
use crate::name::Name;

const REPORTED_LINES: usize = 10;

/// Makes a report about the player whom `me` last heard under this name, or else about `named`, who
/// has the name now. A name or a way of playing can be reported too, so there need be no lines.
pub fn report(
    hall: &mut Hall,
    me: PlayerId,
    name: Name,
    named: Result<PlayerId, Refusal>,
    comment: String,
    now: Now,
) -> Result<AbuseReport, Refusal> {
    let reporter = hall.roster.player(me)?;
    let reporter_name = reporter.handle().name;
    let heard = hall.mail.heard_by(reporter);
    let last = heard.iter().rfind(|it| it.from.name.key() == name.key());
    let player = last.map_or(named, |it| Ok(it.speaker))?;
    if player == me {
        return Cause::BadArgument.refuse("That is you.");
    }
    let address = hall.roster.visitor(me)?.entrance.address;
    hall.gate.admit_report(address, now.instant)?;
    let theirs: Vec<&HeardLine> = heard.iter().filter(|it| it.speaker == player).collect();
    let lines: Vec<ReportedLine> = theirs[theirs.len().saturating_sub(REPORTED_LINES)..]
        .iter()
        .map(|it| it.line.clone())
        .collect();
    // Otherwise the operator could not act on them once they have left, and a new player could get
    // either id after a restart.
    for id in [me, player] {
        hall.update_player(id, now, |it| it.ensure_stored());
    }
    let network = hall.messenger().network_to_mute(player);
    Ok(AbuseReport {
        made_at: now.unix_ms,
        reporter: me,
        reporter_name,
        player,
        name: last.map_or(name, |it| it.from.name),
        network: network.map(|it| it.to_string()),
        comment,
        lines,
    })
}
