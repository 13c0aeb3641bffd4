//! Gathering a scene, with all that is shown around it.

use super::activities;
use super::context::Context;
use super::ranks::Ranks;
use crate::clock::{Day, Now};
use crate::model::{GameState, Mode, Refusal};
use crate::ui::document::{Block, Emphasis, Text};
use crate::ui::scene::Mood;
use crate::ui::scene::{Best, Surroundings};
use crate::ui::screen::Canvas;
use crate::ui::{Digits, Scene};

/// The rank goes after a card's score and its top tile.
const RANK_BLOCK: usize = 2;

/// A web page shows as many of these rows as it has room for.
const PAGE_RANK_ROWS: usize = 10;

pub fn gather(context: &mut Context, now: Now) -> Result<(Scene, Surroundings), Refusal> {
    let (mut scene, mut around) = activities::read(&context.seat, |activity, hall, me| {
        let scene = activity.scene(hall, me, now)?;
        let player = hall.roster.subject_of(me)?;
        let (best, watchers) = match scene.best {
            Best::OnLeaderboard(shown) => (0, hall.audiences.count_watchers(shown)),
            Best::Score(score) => (score, 0),
        };
        let around = Surroundings {
            id: player.id(),
            me: player.handle(),
            is_stored: player.is_stored(),
            online: hall.roster.count_online() as u32,
            is_racing_or_watching: hall.is_racing_or_watching(me),
            is_saving: hall.unsaved.is_saving(me),
            streak: player.profile().daily_tries.streak_on(now.day()),
            watchers: watchers as u32,
            best,
            counts: false,
            ranks: None,
            own_rank_is_live: false,
        };
        Ok((scene, around))
    })?;
    let Best::OnLeaderboard(player) = scene.best else {
        return Ok((scene, around));
    };

    let ranks = match context
        .ranks
        .take()
        .filter(|ranks| ranks.are_valid_for(&scene.state))
    {
        Some(ranks) => ranks,
        None => Ranks::look_up(&context.seat, player, &scene.state, rank_rows(context), now)?,
    };
    around.best = ranks.best;
    if scene.race.is_none() {
        around.counts = scene.state.mode.is_on_leaderboard();
        around.ranks = Some(ranks.rows.clone());
        around.own_rank_is_live = ranks.follows(&scene.state);
    }
    if around.counts
        && let Some(card) = &mut scene.card
        && let Some(rank) = rank_line(&ranks, &scene.state, now.day())
    {
        if is_new_best(&ranks, &scene.state) {
            card.mood = Mood::Good;
        }
        let blocks = &mut card.document.blocks;
        blocks.insert(RANK_BLOCK.min(blocks.len()), Block::Paragraph(rank));
    }
    context.ranks = Some(ranks);
    Ok((scene, around))
}

fn rank_rows(context: &Context) -> usize {
    if context.output.is_page() {
        return PAGE_RANK_ROWS;
    }
    Canvas::of(context.window()).rank_rows()
}

/// Today's rank if this game has earned it, or else the better score that holds it.
fn rank_line(ranks: &Ranks, state: &GameState, today: Day) -> Option<Text> {
    let score = state.position.score;
    let own = ranks.rows.iter().find(|row| row.own)?;
    if own.score > score {
        return Some(Text::dim(format!(
            "Today's best is {}, rank {}",
            Digits::grouped(own.score),
            Digits::grouped(own.rank.into())
        )));
    }
    let when = if state.mode.is_closed_on(today) {
        "that day"
    } else {
        "today"
    };
    let rank = Text::new(
        format!("rank {} {when}", Digits::grouped(own.rank.into())),
        Emphasis::Accent,
    );
    Some(if is_new_best(ranks, state) {
        rank.and(Text::new(", a new best", Emphasis::Good))
    } else {
        rank
    })
}

fn is_new_best(ranks: &Ranks, state: &GameState) -> bool {
    state.position.score >= ranks.best && state.mode == Mode::Solo
}
