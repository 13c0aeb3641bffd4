//! Playing a simulation's games with someone's own program, one process for each core.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use std::time::Duration;

use futures::FutureExt;
use futures::future::select_all;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::signal::unix::{SignalKind, signal};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::play::{Plan, Tally};
use crate::game::{Direction, Position, Step};
use crate::model::{GameState, Mode};
use crate::ui::json;

/// A program may take this long over its first answer, since it must start.
const FIRST_ANSWER: Duration = Duration::from_secs(10);
/// How long a program gets to exit by itself.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// No more of a line is read than this, since a right answer is one letter.
const MAX_ANSWER_BYTES: u64 = 80;

/// Someone's program, as `--bot` and `--move-ms` give it.
#[derive(Clone, Debug)]
pub struct Bot {
    pub command: String,
    pub move_time: Duration,
}

impl Bot {
    /// Plays all games. Whatever ends this early, every process is killed as its task is dropped.
    pub async fn play(
        &self,
        plan: Plan,
        processes: usize,
        after_each_game: impl Fn() + Clone + Send + 'static,
    ) -> Result<Tally, String> {
        // The processes have groups of their own, so a terminal's Ctrl-C reaches only this one.
        let listen =
            |kind| signal(kind).map_err(|error| format!("Cannot listen for signals: {error}."));
        let kinds = [
            SignalKind::interrupt(),
            SignalKind::quit(),
            SignalKind::terminate(),
            SignalKind::hangup(),
        ];
        let mut signals: Vec<_> = kinds.into_iter().map(listen).collect::<Result<_, _>>()?;
        let mut tasks = JoinSet::new();
        for first in 0..processes {
            // Each process always gets the same games, so a run repeats even if the bot has a memory.
            let numbers = (first as u32..plan.games).step_by(processes);
            tasks.spawn(Process::start(self)?.play_games(plan, numbers, after_each_game.clone()));
        }
        let all_games = async {
            let mut tally = Tally::default();
            while let Some(result) = tasks.join_next().await {
                tally = tally.merge(result.map_err(|error| error.to_string())??);
            }
            Ok(tally)
        };
        tokio::select! {
            result = all_games => result,
            _ = select_all(signals.iter_mut().map(|it| it.recv().boxed())) => Err("Stopped by a signal.".into()),
        }
    }
}

/// One running copy of the program.
struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The limit for the next answer, and for all after it.
    next_limit: Duration,
    move_time: Duration,
    _group: Group,
}

/// A process and all that it has started. They are killed when this is dropped.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only if they have all gone already.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

impl Process {
    fn start(bot: &Bot) -> Result<Self, String> {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &bot.command])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .process_group(0);
        let mut child = shell
            .spawn()
            .map_err(|error| format!("Cannot start the bot: {error}."))?;
        let pid = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        let (Some(pid), Some(input), Some(output)) = (pid, child.stdin.take(), child.stdout.take())
        else {
            return Err("Cannot reach the bot's process.".into());
        };
        Ok(Self {
            child,
            input,
            output: BufReader::new(output),
            next_limit: FIRST_ANSWER.max(bot.move_time),
            move_time: bot.move_time,
            _group: Group(pid),
        })
    }

    async fn play_games(
        mut self,
        plan: Plan,
        numbers: impl Iterator<Item = u32>,
        after_each_game: impl Fn(),
    ) -> Result<Tally, String> {
        let mut tally = Tally::default();
        for number in numbers {
            tally.add(&self.play_game(&plan, number).await?);
            after_each_game();
        }
        drop(self.input);
        let _ = timeout(TIME_TO_EXIT, self.child.wait()).await;
        Ok(tally)
    }

    /// Returns the game's last position.
    async fn play_game(&mut self, plan: &Plan, number: u32) -> Result<Position, String> {
        let (seed, _) = plan.seed_of_game(number);
        let mut position = Position::opening(plan.variant, seed);
        while !position.over && position.moves < plan.max_moves {
            let answer = self.ask(&position).await;
            let direction = answer.map_err(|cause| {
                format!(
                    "In game {}, at move {}, the bot {cause}. The seed is {}.",
                    number + 1,
                    position.moves + 1,
                    plan.seed
                )
            })?;
            position.apply(&Step::Move(direction), seed);
        }
        // If the program has gone, the next game says so. After the last one it does not matter.
        let last_state = state_line(Position {
            over: true,
            ..position
        });
        let _ = timeout(self.move_time, self.input.write_all(&last_state)).await;
        Ok(position)
    }

    /// The program's move, or what it did instead, in words that follow "the bot".
    async fn ask(&mut self, position: &Position) -> Result<Direction, String> {
        let limit = std::mem::replace(&mut self.next_limit, self.move_time);
        let mut line = Vec::new();
        let exchange = async {
            self.input.write_all(&state_line(*position)).await?;
            (&mut self.output)
                .take(MAX_ANSWER_BYTES)
                .read_until(b'\n', &mut line)
                .await
        };
        match timeout(limit, exchange).await {
            Err(_) => {
                return Err(format!(
                    "gave no answer within {} ms. It must end the line and flush its output, and --move-ms gives it longer",
                    limit.as_millis()
                ));
            }
            Ok(Ok(0) | Err(_)) => return Err(self.how_it_ended().await),
            Ok(Ok(_)) => {}
        }
        let line = String::from_utf8_lossy(&line);
        let answer = line.trim();
        match Direction::ALL
            .into_iter()
            .find(|it| answer.parse() == Ok(it.letter()))
        {
            Some(direction) if position.allows(direction) => Ok(direction),
            Some(_) => Err(format!(
                "answered {answer:?}, which is illegal because it does not change the board. \
                 It must choose from \"legal\", and must not answer a state that is \"over\""
            )),
            None => Err(format!(
                "answered {answer:?}, which is not w, a, s or d. Other output belongs on standard error"
            )),
        }
    }

    async fn how_it_ended(&mut self) -> String {
        let status = timeout(TIME_TO_EXIT, self.child.wait())
            .await
            .ok()
            .and_then(Result::ok);
        match status.map(|status| (status.code(), status.signal())) {
            Some((Some(code), _)) => format!("exited with code {code} and gave no answer"),
            Some((_, Some(signal))) => format!("was killed by signal {signal} and gave no answer"),
            _ => "closed its input or output, and gave no answer".into(),
        }
    }
}

/// A position as the server would send it.
fn state_line(position: Position) -> Vec<u8> {
    json::state_line(&GameState::unsaved(position, Mode::Practice))
}
