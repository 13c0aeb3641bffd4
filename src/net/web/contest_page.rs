//! The routes of one contest.

use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::CONTENT_DISPOSITION;

use super::call::RequestContext;
use super::headers::parameter;
use crate::hub::{ContestResults, Contests, SharedResult};
use crate::model::{Cause, ContestName, Refusal};
use crate::net::http::{Response, set_header, with_body};
use crate::ui::reports::{CSV_HEADING, ContestStandings, EntrantGames, write_csv_row};
use crate::ui::web;

/// `segment` is the contest's name, or that with `.csv`.
pub async fn answer(call: &RequestContext, segment: &str) -> Result<Response, Refusal> {
    let contests = Contests::new(call.archive(), call.now);
    let stem = segment.strip_suffix(".csv");
    let name: ContestName = stem
        .unwrap_or(segment)
        .parse()
        .map_err(|_| Cause::NotFound.because("No contest has that name."))?;
    if stem.is_some() {
        return csv(contests, name).await;
    }
    let results = contests.clone().results(name, None).await?;
    let Some(player) = parameter(&call.request, "player") else {
        let ContestResults {
            contest,
            status,
            standings,
        } = results;
        let report = ContestStandings {
            contest,
            status,
            standings,
            reader: None,
            site: None,
            now: call.now,
        };
        return Ok(call.show(&web::contest(&report, &call.location())));
    };
    let entrant = results.entrant(player.parse()?)?;
    let report = EntrantGames {
        games: contests.games_of(&results, entrant.player).await?,
        contest: results.contest.name,
        entrant: entrant.handle,
        now: call.now,
    };
    Ok(call.show(&web::entrant(&report, &call.location())))
}

/// The text of a CSV that several responses may be sending at once.
struct SharedText(SharedResult<String>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

async fn csv(contests: Contests, name: ContestName) -> Result<Response, Refusal> {
    let disposition = format!("attachment; filename=\"{name}.csv\"");
    let text = SharedText(contests.csv(name, CSV_HEADING, write_csv_row).await?);
    let mut response = with_body(
        StatusCode::OK,
        "text/csv; charset=utf-8",
        Bytes::from_owner(text),
    );
    set_header(&mut response, CONTENT_DISPOSITION, &disposition);
    Ok(response)
}
