// The link to the hall. It comes back by itself, and never sends a line twice.

import { address } from "./dom.js";

/** @import { Hello, Reply, ServerEvent } from "./protocol.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** A link is taken for dead after this much silence, if it owes a quick answer or any other. */
const QUICK_MS = 8000;
const SLOW_MS = 90_000;
/** After any other goodbye it waits for the player. */
const PASSING_CAUSES = ["shutdown", "unavailable"];

/**
 * @typedef {object} Listener
 * @property {(hello: Hello) => void} opened
 * @property {(event: ServerEvent) => void} heard
 * @property {(farewell: Farewell | null) => void} closed With a farewell, it waits for `open`.
 */

/** @typedef {{ reason: string, cause: string }} Farewell */
/** @typedef {{ answered: (reply: Reply | null) => void, patience: number }} Waiting */

export class Socket {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #isGreeted = false;
  /** The last reply was a question, so the next line is taken as its answer. */
  #isAsked = false;
  /** @type {Waiting[]} One for each line that has no reply yet. */
  #waiting = [];
  /** @type {Farewell | null} */
  #farewell = null;
  #retryMs = FIRST_RETRY_MS;
  /** Runs out when it is time to try again, or to give up on an answer. */
  #timer = 0;

  /**
   * @param {string} path
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#url = address(path);
    this.#url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#check());
    addEventListener("online", () => this.#check());
    this.open();
  }

  /** Connects now, unless it is connected or connecting. */
  open() {
    if (this.#socket) {
      return;
    }
    this.#farewell = null;
    const socket = new WebSocket(this.#url);
    socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    socket.onclose = () => this.#drop();
    this.#socket = socket;
    this.#watch();
  }

  /**
   * Sends a line. `answered` gets its reply, or null if the link is down or drops first. It is a
   * callback so that replies and events are handled strictly in the order in which they came.
   * @param {string} line
   * @param {(reply: Reply | null) => void} answered
   */
  ask(line, answered) {
    this.#send(line, { answered, patience: SLOW_MS });
  }

  /**
   * As `ask`, for a line that the server answers at once.
   * @param {string} line
   * @param {(reply: Reply | null) => void} answered
   */
  askQuickly(line, answered) {
    this.#send(line, { answered, patience: QUICK_MS });
  }

  /**
   * @param {string} line
   * @param {Waiting} waiting
   */
  #send(line, waiting) {
    if (!this.#socket || !this.#isGreeted) {
      waiting.answered(null);
      return;
    }
    this.#waiting.push(waiting);
    this.#socket.send(line);
    if (this.#waiting.length === 1) {
      this.#watch();
    }
  }

  /** Starts the wait for whatever the server owes next. */
  #watch() {
    clearTimeout(this.#timer);
    const patience = this.#isGreeted ? this.#waiting.at(0)?.patience : QUICK_MS;
    if (patience !== undefined) {
      this.#timer = setTimeout(() => this.#drop(), patience);
    }
  }

  /** A phone that has slept may hold a link that is long gone. */
  #check() {
    if (document.hidden) {
      return;
    }
    if (this.#isGreeted) {
      if (!this.#isAsked && this.#waiting.length === 0) {
        this.askQuickly("/whoami", () => {});
      }
    } else if (!this.#farewell || this.#farewell.cause === "idle") {
      this.open();
    }
  }

  /** @param {Reply | ServerEvent} message */
  #receive(message) {
    if (message.type === "event") {
      if (message.event === "bye" && !PASSING_CAUSES.includes(message.cause)) {
        this.#farewell = message;
      }
      this.#listener.heard(message);
    } else if (!this.#isGreeted && message.type === "hello") {
      this.#isGreeted = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#listener.opened(message);
    } else {
      if (message.type === "bye") {
        this.#farewell = { reason: "You have left the hall.", cause: "quit" };
      }
      this.#isAsked = message.type === "question";
      this.#waiting.shift()?.answered(message);
    }
    this.#watch();
  }

  #drop() {
    if (this.#socket) {
      this.#socket.onclose = null;
      this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#isGreeted = false;
    this.#isAsked = false;
    for (const { answered } of this.#waiting.splice(0)) {
      answered(null);
    }
    clearTimeout(this.#timer);
    if (!this.#farewell) {
      // At random, so that a restarted server is not met by everyone at once.
      this.#timer = setTimeout(() => this.open(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    }
    this.#listener.closed(this.#farewell);
  }
}
