//! One request, with all that is needed to answer it.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use hyper::StatusCode;

use super::headers::parameter;
use super::responses;
use crate::clock::Now;
use crate::door_kind::DoorKind;
use crate::hub::{Archive, Entrance, Hub, PastGames};
use crate::model::{Cause, Refusal};
use crate::net::http::{Request, Response};
use crate::secret::CookieKind;
use crate::ui::web::{self, Location, Page};

/// One HTTP request that has passed the limits.
pub struct RequestContext {
    pub hub: Arc<Hub>,
    pub request: Request,
    /// The client's address, never a proxy's.
    pub address: IpAddr,
    /// The kind of cookie that the browser is given.
    pub cookie: CookieKind,
    pub now: Now,
}

impl RequestContext {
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
        PastGames::new(self.archive(), self.now)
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
