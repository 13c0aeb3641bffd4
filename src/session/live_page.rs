//! Pages that keep themselves up to date while they are open.

use std::time::{Duration, Instant};

use crate::model::Table;
use crate::ui::Reply;

const REFRESH_EVERY: Duration = Duration::from_secs(1);

/// The open page, if it is one whose facts change.
pub struct LivePage {
    pub subject: Subject,
    /// When to look them up again.
    pub due: Instant,
}

/// What to look up.
#[derive(Clone, Copy)]
pub enum Subject {
    Top(Table),
    /// This page of those online.
    Who(usize),
    Standings,
}

impl LivePage {
    /// `None` for a reply that stays as it is.
    pub fn of(reply: &Reply, now: Instant) -> Option<Box<Self>> {
        let subject = match reply {
            Reply::Top(page) => Subject::Top(page.top.table),
            Reply::Who(who) => Subject::Who(who.page),
            Reply::Standings(_) => Subject::Standings,
            _ => return None,
        };
        Some(Box::new(Self {
            subject,
            due: now + REFRESH_EVERY,
        }))
    }

    /// What to look up, if it is time.
    pub fn take_due(&mut self, now: Instant) -> Option<Subject> {
        if now < self.due {
            return None;
        }
        self.due = now + REFRESH_EVERY;
        Some(self.subject)
    }
}
