//! Parts of sentences that several displays and tables use.

use crate::model::{RatingChange, Standing};

/// Such as `1 move` or `2 moves`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What there is to say about a racer beside the score, such as `bot, stuck`. It may be empty.
pub fn remarks(standing: &Standing) -> String {
    let mut remarks: Vec<String> = Vec::new();
    if standing.bot {
        remarks.push("bot".into());
    }
    if standing.left {
        remarks.push("left".into());
    } else if standing.stuck {
        remarks.push("stuck".into());
    }
    if let Some(RatingChange { before, after, .. }) = standing.rating {
        let change = after as i64 - before as i64;
        remarks.push(format!("rating {after} ({change:+})"));
    }
    remarks.join(", ")
}
