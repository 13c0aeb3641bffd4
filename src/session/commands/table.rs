//! The table of commands. A new command is a function and a row here.

use super::command::Effect::{Changes, Reads};
use super::command::{Command, Commands, KeyGuard, Topic};
use super::passwords;
use super::{
    account, blocking, contest, credentials, display, help, host, lookup, past, play, practice,
    race, replay, settings, talk,
};
use crate::game::Variant;
use crate::session::activities::{learning, puzzle, retry};
use crate::session::menus;

/// Every command, in the order in which help lists them.
pub static COMMANDS: Commands = Commands {
    topics: &[
        Topic {
            word: "play",
            title: "Playing",
            commands: PLAY,
        },
        Topic {
            word: "practice",
            title: "Practice",
            commands: PRACTICE,
        },
        Topic {
            word: "players",
            title: "Names and accounts",
            commands: PLAYERS,
        },
        Topic {
            word: "past",
            title: "Finished games",
            commands: PAST,
        },
        Topic {
            word: "study",
            title: "Getting better",
            commands: STUDY,
        },
        Topic {
            word: "races",
            title: "Racing",
            commands: RACES,
        },
        Topic {
            word: "contests",
            title: "Contests",
            commands: CONTESTS,
        },
        Topic {
            word: "hall",
            title: "The hall: watching and talking",
            commands: HALL,
        },
        Topic {
            word: "displays",
            title: "Displays and settings",
            commands: DISPLAYS,
        },
    ],
};

/// The words that may follow a slash, and whose arguments are no password.
pub fn unmasked_commands() -> Vec<&'static str> {
    let commands = COMMANDS.all().filter(|command| !command.takes_password());
    commands
        .flat_map(Command::names)
        .chain(Variant::games().map(Variant::name))
        .collect()
}

const PLAY: &[Command] = &[
    Command::new(
        "menu [games|races|tables|account|settings]",
        Reads,
        menus::command,
        "Opens the menu",
    )
    .guarded_key('m', KeyGuard::Pause),
    Command::new("board", Reads, play::board, "Shows the game"),
    Command::new(
        "play GAME [SIZE]",
        Changes,
        play::switch,
        "Switches game; each keeps its board",
    ),
    Command::new(
        "daily [threes]",
        Changes,
        play::daily,
        "Today's opening: the same for all, one try",
    )
    .words(play::daily_words),
    Command::new(
        "new [SEED]",
        Changes,
        play::new,
        "Starts again; with a seed, as practice",
    )
    .starts_game()
    .key('n'),
    Command::new(
        "continue",
        Reads,
        play::resume_play,
        "Plays on after a win, as Enter does",
    ),
    Command::new(
        "top [GAME [SIZE]] [today|week|all] [bots]",
        Reads,
        lookup::top,
        "The leaderboard; also /top daily, /top ratings",
    )
    .words(lookup::top_words)
    .key('t'),
    Command::new("rules [GAME]", Reads, help::rules, "How a game is played"),
    Command::new(
        "help [TOPIC]",
        Reads,
        help::help,
        "Help on a topic or a command",
    )
    .key('?'),
    Command::new(
        "quit",
        Reads,
        play::quit,
        "Disconnects; your games are kept",
    )
    .guarded_key('q', KeyGuard::Question("Quit?"))
    .alias("exit"),
];

const PRACTICE: &[Command] = &[
    Command::new(
        "practice",
        Changes,
        practice::begin,
        "Makes this game unranked, to allow undo and hints",
    ),
    Command::new(
        "undo",
        Changes,
        practice::undo,
        "Takes back a move or an edit",
    )
    .key('u'),
    Command::new(
        "hint",
        Changes,
        practice::hint,
        "The solver's move and why, with each move's risk",
    ),
    Command::new(
        "auto [corner]",
        Changes,
        practice::auto,
        "Plays by itself until a key is pressed",
    ),
    Command::new(
        "place [VALUE] [ROW COL]",
        Changes,
        practice::place,
        "Adds a tile",
    ),
    Command::new("kill [ROW COL]", Changes, practice::kill, "Removes a tile").needs_slash(),
    Command::new("clear", Changes, practice::clear, "Empties the board").needs_slash(),
    Command::new(
        "setup 2,2,0,0/0,0,0,0/...",
        Changes,
        practice::set_up,
        "Sets the position, row by row",
    ),
];

const PLAYERS: &[Command] = &[
    Command::new(
        "whoami",
        Reads,
        account::whoami,
        "Your name and resume code",
    ),
    Command::new("name NAME", Changes, account::name, "Sets your guest name"),
    Command::new(
        "resume CODE",
        Changes,
        account::resume,
        "Brings games back, by a resume or /link code",
    ),
    Command::new(
        "register NAME [PASSWORD]",
        Changes,
        account::register,
        "Reserves a name for you",
    ),
    Command::new(
        "login NAME [PASSWORD]",
        Changes,
        account::login,
        "Brings your account's games back",
    ),
    Command::new(
        "password [OLD NEW]",
        Changes,
        passwords::password,
        "Changes your password, or sets your first",
    ),
    Command::new(
        "link",
        Changes,
        credentials::link,
        "A one-time code to sign in on another device",
    ),
    Command::new(
        "sshkeys [add|remove N]",
        Reads,
        credentials::keys,
        "Lists, adds or removes your SSH keys",
    ),
    Command::new(
        "logout",
        Changes,
        account::logout,
        "Signs out; you become a new guest",
    )
    .needs_slash(),
    Command::new(
        "forget [NAME]",
        Changes,
        account::forget,
        "Erases your name, games and scores",
    )
    .needs_slash(),
    Command::new(
        "stats [NAME]",
        Reads,
        lookup::stats,
        "Finished games, and a chart of top tiles",
    ),
];

const PAST: &[Command] = &[
    Command::new(
        "games [NAME] [PAGE]",
        Reads,
        past::games,
        "Finished games, to replay, review or race",
    ),
    Command::new(
        "replay [ID [MOVE]]",
        Reads,
        replay::replay,
        "Steps through a finished game",
    ),
    Command::new(
        "goto MOVE",
        Reads,
        replay::go_to,
        "In a replay: to a move, or the start or end",
    )
    .words(replay::go_to_words),
    Command::new(
        "speed N",
        Reads,
        replay::speed,
        "In a replay: sets the moves a second",
    )
    .words(replay::speed_words),
    Command::new(
        "review [ID]",
        Reads,
        past::review,
        "Where a game went wrong",
    ),
    Command::new(
        "retry ID MOVE",
        Changes,
        retry::retry,
        "Practice from before that move, with new tiles",
    ),
    Command::new(
        "share [ID]",
        Reads,
        past::share,
        "A few lines about a game or a puzzle, to paste",
    ),
];

const STUDY: &[Command] = &[
    Command::new(
        "learn [GAME]",
        Changes,
        learning::learn,
        "A two-minute lesson, played on the board",
    ),
    Command::new(
        "puzzle [GAME]",
        Changes,
        puzzle::puzzle,
        "Find the best move; your own mistakes come first",
    ),
];

const RACES: &[Command] = &[
    Command::new(
        "race [ID|best|today|solver [easy|normal|hard]]",
        Changes,
        race::race,
        "Joins the open lobby, or races a ghost or the solver",
    )
    .words(race::words)
    .starts_game(),
    Command::new(
        "invite [NAME]",
        Changes,
        race::invite,
        "Invites to a private race, or to your hosted one",
    )
    .starts_game(),
    Command::new(
        "join NAME",
        Changes,
        race::join,
        "Accepts an invitation, or enters a hosted race",
    )
    .starts_game(),
    Command::new(
        "rematch",
        Changes,
        race::rematch,
        "Races again, from the standings",
    )
    .starts_game(),
    Command::new(
        "host [GAME [SIZE]] [to TILE] [for SECONDS]",
        Changes,
        host::host,
        "Opens a race of many rounds, for up to 32",
    )
    .words(host::words)
    .starts_game(),
    Command::new(
        "start",
        Changes,
        host::start,
        "Starts a round of the race that you host",
    )
    .starts_game()
    .needs_slash(),
    Command::new(
        "sit",
        Changes,
        host::sit,
        "Sits out a hosted race's rounds, or comes back",
    )
    .needs_slash(),
    Command::new(
        "kick NAME",
        Changes,
        host::kick,
        "Removes someone from the race that you host",
    ),
    Command::new(
        "standings",
        Reads,
        host::standings,
        "Everyone in your race or contest, with their points",
    ),
];

const CONTESTS: &[Command] = &[
    Command::new(
        "contests",
        Reads,
        contest::list,
        "The contests that are open or coming, and your own",
    ),
    Command::new(
        "contest [new|play|join|remove|end] NAME [CODE] ...",
        Reads,
        contest::contest,
        "A contest's standings; or opens, enters or ends one",
    ),
];

const HALL: &[Command] = &[
    Command::new(
        "who [PAGE]",
        Reads,
        lookup::who,
        "Who is online, best games first",
    ),
    Command::new(
        "whois NAME",
        Reads,
        lookup::whois,
        "Shows a player's profile",
    ),
    Command::new("watch [NAME]", Changes, talk::watch, "Follows a game live"),
    Command::new(
        "talk TEXT",
        Changes,
        talk::talk,
        "Talks to your race or watched game, else to everyone",
    )
    .guarded_key('c', KeyGuard::Pause),
    Command::new("shout TEXT", Changes, talk::shout, "Talks to everyone"),
    Command::new("tell NAME TEXT", Changes, talk::tell, "Talks to one player"),
    Command::new("reply TEXT", Changes, talk::reply, "Answers the last /tell"),
    Command::new(
        "say TEXT",
        Changes,
        talk::say,
        "Talks to your race, or a game's player and watchers",
    ),
    Command::new(
        "messages",
        Reads,
        talk::messages,
        "The latest messages, in full",
    ),
    Command::new(
        "block NAME",
        Changes,
        blocking::block,
        "Hides what someone says; also /gag",
    )
    .alias("gag"),
    Command::new(
        "unblock [NAME]",
        Reads,
        blocking::unblock,
        "Lifts a block, or lists them; also /ungag",
    )
    .alias("ungag"),
    Command::new(
        "report NAME [TEXT]",
        Changes,
        blocking::report,
        "Shows the operator what someone has said to you",
    ),
    Command::new("leave", Changes, play::leave, "Returns to your own game"),
];

const DISPLAYS: &[Command] = &[
    Command::new(
        "set [KEY VALUE]",
        Reads,
        settings::set,
        "Shows or changes your settings",
    )
    .words(settings::words),
    Command::new("screen", Changes, display::screen, "The coloured board"),
    Command::new(
        "plain",
        Reads,
        display::plain,
        "Text, for pipes and screen readers",
    ),
    Command::new(
        "json",
        Reads,
        display::json,
        "One JSON object a line, for bots",
    ),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_command_is_suggested() {
        for (typed, meant) in [
            ("tpo", "top"),
            ("HLEP", "help"),
            ("reg", "register"),
            ("practise", "practice"),
            ("threes", "play threes"),
        ] {
            assert_eq!(COMMANDS.nearest(typed).unwrap(), meant);
        }
        for far in ["", "x", "xyzzy", "hello"] {
            assert_eq!(COMMANDS.nearest(far), None, "{far}");
        }
    }

    #[test]
    fn passwords_are_found_for_masking() {
        let secret =
            |typed: &'static str| COMMANDS.secret_start(typed).map(|start| &typed[start..]);
        assert_eq!(secret("/LOGIN  ada  hunter2"), Some("hunter2"));
        assert_eq!(secret("/register ada"), Some(""));
        assert_eq!(secret("/password old new"), Some("old new"));
        assert_eq!(secret("/tell ada hello"), None);
        assert!(
            ["block", "gag"]
                .iter()
                .all(|it| unmasked_commands().contains(it))
        );
        assert_eq!(secret("/logni ada hunter2"), Some("ada hunter2"));
        let kept = [
            "/login ada hunter2",
            "/logni ada hunter2",
            "/resume abcd-efgh",
            "/contest play office abcd-efgh",
            "/top week",
        ]
        .map(|it| COMMANDS.without_secrets(it).unwrap());
        assert_eq!(
            kept,
            [
                "/login ada ",
                "/logni ",
                "/resume ",
                "/contest play office ",
                "/top week"
            ]
        );
    }

    #[test]
    fn the_manual_has_every_command() {
        let manual = [
            include_str!("../../../docs/playing.md"),
            include_str!("../../../docs/accounts.md"),
            include_str!("../../../docs/hall.md"),
            include_str!("../../../docs/contests.md"),
            include_str!("../../../docs/review.md"),
            include_str!("../../../docs/terminals.md"),
        ]
        .concat();
        for command in COMMANDS.all() {
            let name = command.name();
            let is_listed = [" ", "`"]
                .iter()
                .any(|end| manual.contains(&format!("`/{name}{end}")));
            assert!(is_listed, "the players' pages in docs/ lack /{name}");
        }
    }
}
