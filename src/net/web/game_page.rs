//! The routes of one finished game.

use std::sync::Arc;
use std::time::Duration;

use hyper::StatusCode;
use hyper::header::LOCATION;

use super::call::RequestContext;
use super::headers::parameter;
use super::responses;
use crate::hub::Replay;
use crate::model::{Cause, GameId, Refusal, Review};
use crate::net::http::{Response, set_header, text};
use crate::ui::json;
use crate::ui::web::{self, GamePage};

/// How long a request waits for the review. It then shows what there is, and the page's script asks again.
const PAGE_WAIT: Duration = Duration::from_millis(500);

/// How long a press of the button waits for the review.
const BUTTON_WAIT: Duration = Duration::from_secs(20);

pub async fn show(call: &RequestContext, id: &str) -> Result<Response, Refusal> {
    let replay = open(call, id).await?;
    let wanted_move = call.number("move")?;
    // The number after the last move means the final position.
    if let Some(number) = wanted_move.filter(|&number| number != replay.recording().length() + 1) {
        replay.check_move(number.into())?;
    }
    let review = review_within(PAGE_WAIT, call, &replay).await;
    let page = GamePage {
        id: replay.id,
        player_id: replay.player_id,
        player: replay.player,
        mode: replay.mode,
        recording: replay.recording(),
        timeline: replay.timeline(),
        review: &review,
        wanted_move,
    };
    Ok(call.show(&web::game(&page, &call.location())))
}

/// Makes the review, and sends the browser on to the game's page.
pub async fn review(call: &RequestContext, id: &str) -> Result<Response, Refusal> {
    let replay = open(call, id).await?;
    review_within(BUTTON_WAIT, call, &replay).await;
    let mut response = text(StatusCode::SEE_OTHER, "see the game's page");
    set_header(&mut response, LOCATION, &replay.id.0.to_string());
    Ok(response)
}

pub async fn positions(call: &RequestContext, id: &str) -> Result<Response, Refusal> {
    let replay = open(call, id).await?;
    let from = parameter(&call.request, "from").map_or(Some(0), |it| it.parse().ok());
    let Some(from) = from.filter(|&from| from <= replay.recording().length()) else {
        return Cause::BadArgument.refuse("The game does not have that many moves.");
    };
    let review = match parameter(&call.request, "review") {
        Some(_) => Some(review_within(PAGE_WAIT, call, &replay).await),
        None => None,
    };
    let list = json::replay_positions(replay.recording(), review.as_deref(), from);
    Ok(responses::generated(
        &call.request,
        StatusCode::OK,
        "application/json",
        list,
    ))
}

/// Works on a game's review, with the address's share of the workers, until it is finished or
/// `wait` has passed. The next request continues from where this one stopped.
async fn review_within(wait: Duration, call: &RequestContext, replay: &Replay) -> Arc<Review> {
    let mut pending = call.past_games().review(replay);
    let _ = tokio::time::timeout(wait, pending.wait_for(Review::is_finished)).await;
    pending.latest()
}

async fn open(call: &RequestContext, id: &str) -> Result<Replay, Refusal> {
    let id = id
        .parse()
        .map(GameId)
        .map_err(|_| Cause::NotFound.because("No game has that id."))?;
    call.past_games().open(id).await
}
