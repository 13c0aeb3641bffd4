//! Fetches the data for each web page.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use hyper::StatusCode;
use percent_encoding::percent_decode_str;

use super::headers::{parameter, query};
use super::responses;
use crate::clock::Now;
use crate::door_kind::DoorKind;
use crate::game::Variant;
use crate::hub::{Archive, Entrance, Hub, Lookup, PastGames};
use crate::model::{Cause, Refusal, Table};
use crate::name::Name;
use crate::net::http::{Request, Response};
use crate::secret::CookieKind;
use crate::ui::reports::{Games, HostedRaces, Leaders, Stats, Who};
use crate::ui::web::{self, Location, Page};

const TOP_ROWS: usize = 50;
const WHO_ROWS: usize = 30;
const RACE_ROWS: usize = 10;

/// One HTTP request that has passed the limits.
pub struct Call {
    pub hub: Arc<Hub>,
    pub request: Request,
    /// The client's address, never a proxy's.
    pub address: IpAddr,
    /// The kind of cookie that the browser is given.
    pub cookie: CookieKind,
    pub now: Now,
}

impl Call {
    pub fn location(&self) -> Location {
        let uri = self.request.uri();
        let depth = uri.path().matches('/').count().saturating_sub(1);
        let site = self.hub.config().public_url();
        Location {
            root: if depth == 0 {
                "./".into()
            } else {
                "../".repeat(depth)
            },
            url: site
                .zip(uri.path_and_query())
                .map(|(site, rest)| format!("{site}{rest}")),
        }
    }

    pub fn entrance(&self) -> Entrance {
        Entrance {
            door: DoorKind::Web,
            address: self.address,
            cookie: self.cookie,
        }
    }

    pub fn archive(&self) -> Archive {
        Archive::for_address(self.hub.clone(), self.address)
    }

    pub fn past_games(&self) -> PastGames {
        PastGames::new(self.archive(), self.now.day())
    }

    pub fn show(&self, page: &Page) -> Response {
        self.show_as(StatusCode::OK, page)
    }

    pub fn show_refusal(&self, refusal: &Refusal) -> Response {
        let (status, title) = match refusal.cause {
            Cause::NotFound => (StatusCode::NOT_FOUND, "Not found"),
            Cause::NotAllowed => (StatusCode::FORBIDDEN, "Not public yet"),
            Cause::RateLimited => (StatusCode::TOO_MANY_REQUESTS, "Too many requests"),
            Cause::Unavailable => (StatusCode::SERVICE_UNAVAILABLE, "Busy"),
            _ => (StatusCode::BAD_REQUEST, "Invalid address"),
        };
        self.show_as(
            status,
            &web::problem(title, &refusal.message, &self.location()),
        )
    }

    /// A number in the query, counted from 1.
    pub fn number(&self, key: &str) -> Result<Option<u32>, Refusal> {
        let parse = |text: &str| text.parse().map(NonZeroU32::get);
        let number = parameter(&self.request, key)
            .as_deref()
            .map(parse)
            .transpose();
        number
            .map_err(|_| Cause::BadArgument.because(format!("The {key} must be a number, from 1.")))
    }

    fn show_as(&self, status: StatusCode, page: &Page) -> Response {
        let html = page.render(&self.location());
        responses::generated(
            &self.request,
            status,
            "text/html; charset=utf-8",
            html.into(),
        )
    }
}

/// The query has the words of `/top`, bare or as values: `?threes&week`, or `?game=threes&period=week`.
pub async fn top(call: &Call) -> Result<Response, Refusal> {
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
    let top = call.hub.top(table, call.now.day(), TOP_ROWS, None);
    let links = call.past_games().links(&top).await;
    Ok(call.show(&web::top(&Leaders { top, links }, &call.location())))
}

pub async fn player(call: &Call, name: &str) -> Result<Response, Refusal> {
    let who = match parameter(&call.request, "id") {
        Some(id) => id
            .parse()
            .map_err(|_| Cause::NotFound.because("No player has that id."))?,
        None => Lookup::Name(name_in_path(name)?),
    };
    let page = call.number("page")?.map_or(1, |page| page as usize);
    let today = call.now.day();
    let (player, variants) = call.archive().player_info(who, today).await?;
    let list = call.past_games().list(Lookup::Id(player.id), page).await?;
    let stats = Stats { player, variants };
    let games = Games { list, today };
    Ok(call.show(&web::player(&stats, &games, &call.location())))
}

pub fn watch(call: &Call, name: Option<&str>) -> Result<Response, Refusal> {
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
