// The messages of /ws, as far as the pages read them. docs/protocol.md and docs/web.md have them whole.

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
  mode: "solo" | "practice" | "daily" | "race";
  id: string;
  title: string;
  slides: Partial<Record<Direction, Motion[]>>;
  one_cell: boolean;
  last: Direction | null;
  ms: number | null;
  message?: string;
}

export interface Standing {
  place: number;
  name: string;
  score: number;
  ghost: boolean;
  left: boolean;
  points: number | null;
}

export interface Race {
  status: "lobby" | "countdown" | "running" | "over";
  ms: number | null;
  goal: number;
  course: string;
  host: string | null;
  round: number | null;
  standings: Standing[];
  rivals: { name: string; ghost: boolean; board: number[] }[];
}

export interface View {
  type: "event";
  event: "view";
  name: string;
  guest: boolean;
  kept: boolean;
  online: number;
  stage: "own" | "retry" | "watching" | "race";
  player: string;
  best: number;
  daily: { number: number; streak: number; minutes_left: number } | null;
  race: Race | null;
  state?: State;
}

export type ServerEvent =
  | View
  | { type: "event"; event: "shout" | "tell" | "say"; from: string; text: string }
  | { type: "event"; event: "invite"; from: string }
  | { type: "event"; event: "announce" | "feed" | "notice"; text: string }
  | { type: "event"; event: "watch" | "race_start"; state: State }
  | { type: "event"; event: "race" | "race_end" }
  | { type: "event"; event: "bye"; reason: string; cause: string };

export interface Hello {
  type: "hello";
  name: string;
  guest: boolean;
  left_behind?: string;
  message?: string;
}

export interface TopRow {
  rank: number;
  name: string;
  score: number;
}

export type Reply =
  | State
  | Hello
  | { type: "ok" | "error"; message: string }
  | { type: "bye" }
  | { type: "link"; code: string; path: string }
  | { type: "replay"; path: string }
  | { type: "share"; text: string; path: string }
  | { type: "top"; rows: TopRow[]; you: TopRow | null; words: string }
  // Any other reply is shown by its words, so a new one needs no code here.
  | { type: "help"; words: string };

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
