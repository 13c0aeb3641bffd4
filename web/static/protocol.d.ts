// The parts of the /ws messages that the pages read. docs/protocol.md describes them in full.

export type Direction = "w" | "a" | "s" | "d";

/** One tile going from cell to cell. `merged` is what it makes with the tile that is there. */
export interface Motion {
  from: number;
  to: number;
  merged: number | null;
}

export interface State {
  type: "state";
  game: string;
  size: number;
  board: number[];
  score: number;
  moves: number;
  moved: boolean;
  gained: number;
  spawned: { index: number; value: number } | null;
  next: number[] | null;
  won: boolean;
  over: boolean;
  mode: "solo" | "practice" | "daily" | "race" | "contest" | "puzzle";
  id: string;
  title: string;
  slides: Partial<Record<Direction, Motion[]>>;
  one_cell: boolean;
  last: Direction | null;
  words?: string;
  progress: { top: number; next: number; percent: number };
  ms: number | null;
  message?: string;
  verdict?: { title: string; html: string };
}

export interface Standing {
  place: number;
  name: string;
  score: number;
  ghost: boolean;
  left: boolean;
  away: boolean;
  points: number | null;
}

export interface Race {
  status: "lobby" | "countdown" | "running" | "over";
  ms: number | null;
  goal: number;
  title: string;
  host: string | null;
  round: number | null;
  standings: Standing[];
  rivals: { name: string; ghost: boolean; board: number[] }[];
}

/** Something that the player can do: a line to send, or a page to open. */
export interface Action {
  label: string;
  command: string;
  key: string | null;
  path: string | null;
}

/** The next line answers it: `y` confirms, and a blank line cancels. */
export interface Question {
  type: "question";
  kind: "confirm" | "word" | "password" | "talk";
  text: string;
  label: string;
  complaint: string | null;
}

/** What a reply says. One with no title is a short message. */
export interface ReplyDocument {
  title: string;
  html: string;
  words: string;
}

export interface Card {
  title: string;
  mood: "good" | "bad" | "neutral";
  html: string;
}

export interface View {
  type: "event";
  event: "view";
  id: string;
  name: string;
  guest: boolean;
  kept: boolean;
  online: number;
  /** Whom a message reaches, in words. */
  talks_to: string;

  /** Such as `own`, `retry`, `watching` or `race`. */
  stage: string;
  player: string;
  best: number;
  /** Whether the score on the board counts towards `best`. */
  counts: boolean;
  labels: string[];
  caption: string | null;
  takes_moves: boolean;
  actions: Action[];
  card: Card | null;
  /** The game's rule in pictures, as HTML. */
  rule: string;
  /** The path of the table that the game is on. */
  table: string;
  ranks: { rank: number; name: string; score: number; own: boolean }[];
  /** False where no leaderboard belongs beside the board. */
  has_ranks: boolean;
  /** Whether the own row of `ranks` can show the score on the board. */
  own_rank_is_live: boolean;
  daily: { number: number; streak: number; minutes_left: number } | null;
  race: Race | null;
  state?: State;
}

export type ServerEvent =
  | View
  | { type: "event"; event: "shout" | "tell" | "say"; from: string; text: string }
  | { type: "event"; event: "invite" | "announce" | "feed" | "notice"; from?: string; line: string; action?: Action }
  | { type: "event"; event: "blocked"; name: string }
  | { type: "event"; event: "watch" | "race_start"; state: State }
  | { type: "event"; event: "race" | "race_end" | "question_withdrawn" }
  | { type: "event"; event: "cookie"; ticket: string }
  | { type: "event"; event: "bye"; reason: string; cause: string };

export interface Hello extends ReplyDocument {
  type: "hello";
  name: string;
  guest: boolean;
  /** A page has a resume code only if its browser blocks cookies. */
  code: string | null;
  left_behind?: string;
  message?: string;
}

export type Reply =
  | State
  | Hello
  | Question
  // `words` is `message` without its sentences about typing commands.
  | { type: "error"; message: string; words: string }
  | { type: "ok"; message: string; words: string; line?: string }
  | ({ type: "hint"; move: Direction | null } & ReplyDocument)
  | ({ type: "needs_account"; command: string } & ReplyDocument)
  | ({ type: "review"; unfinished?: boolean } & ReplyDocument)
  | { type: "replay"; path: string }
  // Any other reply is shown by its document, so a new one needs no code here.
  | ({ type: "bye" | "help" } & ReplyDocument);

/** One position of a finished game, and the move that came next. */
export interface ReplayPosition {
  board: number[];
  score: number;
  next: number[] | null;
  played: Direction | null;
  motions: Motion[];
  verdict: string | null;
  risks: Partial<Record<Direction, { chance: number; words: string }>> | null;
}
