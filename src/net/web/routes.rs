//! Maps each URL path to its handler.

use hyper::header::ALLOW;
use hyper::{Method, StatusCode};

use super::call::RequestContext;
use super::contest_page;
use super::pages;
use super::{cookie, game_page, responses};
use crate::metrics::Limit;
use crate::model::{Cause, Refusal};
use crate::net::http::{Response, set_header, text};

use crate::session;
use crate::ui::web;

/// Keeps well-behaved crawlers from fetching every move of every game.
const ROBOTS: &str = "User-agent: *\nDisallow: /*?\nDisallow: /watch";

/// Answers a request for any route except the WebSocket and its cookie.
pub async fn answer(call: &RequestContext) -> Result<Response, Refusal> {
    let request = &call.request;
    let segments: Vec<&str> = request.uri().path().split('/').skip(1).collect();
    let is_post = request.method() == Method::POST;
    if let ["assets", version, name] = segments[..]
        && let Some(asset) = web::asset(name).filter(|_| !is_post)
    {
        return Ok(responses::asset(
            request,
            asset,
            version == web::assets_version(),
        ));
    }
    // These keep one address over all releases, because a browser looks for their updates there.
    if let [name @ ("worker.js" | "manifest.json" | "icon-192.png" | "icon-512.png")] = segments[..]
        && let Some(asset) = web::asset(name).filter(|_| !is_post)
    {
        return Ok(responses::asset(request, asset, false));
    }
    admit(call)?;
    match segments[..] {
        ["game", id] if is_post => game_page::review(call, id).await,
        _ if is_post => Ok(only_get()),
        [""] => play(call).await,
        ["top"] => pages::top(call).await,
        ["player", name] => pages::player(call, name).await,
        ["game", id] => game_page::show(call, id).await,
        ["game", id, "positions"] => game_page::positions(call, id).await,
        ["contest", name] => contest_page::answer(call, name).await,
        ["watch"] => pages::watch(call, None),
        ["watch", name] => pages::watch(call, Some(name)),
        ["robots.txt"] => Ok(text(StatusCode::OK, ROBOTS)),
        _ => Cause::NotFound.refuse("There is no such page."),
    }
}

/// Counts a request against its address's rate.
pub fn admit(call: &RequestContext) -> Result<(), Refusal> {
    if !call.hub.gate.admit_request(call.address, call.now.instant) {
        call.hub.metrics.refused(Limit::WebRequests);
        return Cause::RateLimited
            .refuse("Your address has requested more than 20 pages a second. Wait a moment.");
    }
    Ok(())
}

async fn play(call: &RequestContext) -> Result<Response, Refusal> {
    let mut response = call.show(&web::play(&session::unmasked_commands()));
    cookie::renew(call, &mut response).await?;
    Ok(response)
}

fn only_get() -> Response {
    let mut response = text(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD");
    set_header(&mut response, ALLOW, "GET, HEAD");
    response
}
