//! Fetches the data for each web page.

use percent_encoding::percent_decode_str;

use super::call::RequestContext;
use super::cookie;
use super::headers::{parameter, query};
use crate::game::Variant;
use crate::hub::Accounts;
use crate::hub::Lookup;
use crate::model::{Cause, Refusal, Table};
use crate::name::Name;
use crate::net::http::Response;
use crate::ui::reports::{Games, HostedRaces, Leaders, Stats, Who};
use crate::ui::web::{self};

const TOP_ROWS: usize = 50;
const WHO_ROWS: usize = 30;
const RACE_ROWS: usize = 10;

/// The query has the words of `/top`, bare or as values: `?threes&week`, or `?game=threes&period=week`.
pub async fn top(call: &RequestContext) -> Result<Response, Refusal> {
    let parts: Vec<_> = query(&call.request)
        .filter_map(|(key, value)| match &*key {
            "game" | "size" | "period" => Some(value),
            // Other sites add their own parameters to a link, and leave some `utm_` ones empty.
            _ if !value.is_empty() || key.starts_with("utm_") => None,
            _ => Some(key),
        })
        .collect();
    let words: Vec<&str> = parts.iter().flat_map(|it| it.split_whitespace()).collect();
    let table = Table::parse(&words, Variant::default())?;
    let accounts = Accounts::new(call.hub.clone(), call.address);
    let viewer = match cookie::read(call).await? {
        Some(secret) => accounts.viewer_of_browser(secret, call.now).await?,
        None => None,
    };
    let top = call.hub.top(table, call.now.day(), TOP_ROWS, viewer);
    let links = call.past_games().links(&top).await;
    Ok(call.show(&web::top(&Leaders { top, links }, &call.location())))
}

pub async fn player(call: &RequestContext, name: &str) -> Result<Response, Refusal> {
    let who = match parameter(&call.request, "id") {
        Some(id) => id
            .parse()
            .map_err(|_| Cause::NotFound.because("No player has that id."))?,
        None => Lookup::Name(name_in_path(name)?),
    };
    let page = call.number("page")?.map_or(1, |page| page as usize);
    let today = call.now.day();
    let (player, variants) = call.archive().player_info(who, call.now).await?;
    let list = call.past_games().list(Lookup::Id(player.id), page).await?;
    let stats = Stats { player, variants };
    let games = Games { list, today };
    Ok(call.show(&web::player(&stats, &games, &call.location())))
}

pub fn watch(call: &RequestContext, name: Option<&str>) -> Result<Response, Refusal> {
    let (players, online) = call.hub.who(0, WHO_ROWS, call.now);
    let name = name.map(name_in_path).transpose()?;
    let who = Who {
        players,
        page: 1,
        pages: 1,
        online,
        reader: None,
    };
    let races = HostedRaces(call.hub.hosted_races(RACE_ROWS));
    Ok(call.show(&web::watch(name, &who, &races, &call.location())))
}

fn name_in_path(text: &str) -> Result<Name, Refusal> {
    let name = percent_decode_str(text).decode_utf8_lossy().parse();
    name.map_err(|_| Cause::NotFound.because("No player has that name."))
}
