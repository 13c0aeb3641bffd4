// The WebSocket connection. It reconnects by itself, and never sends a line
// twice.

import { fetchCookie, hasTicket, redeem } from "./cookie.js";
import { address } from "./dom.js";

/** @import { Hello, Reply, ServerEvent } from "./protocol.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/**
 * The connection is assumed dead if a quick reply, or any other, takes this
 * long.
 */
const QUICK_MS = 8000;
const SLOW_MS = 90_000;
/** After a goodbye with any other cause, reconnecting is left to the player. */
const TEMPORARY_CAUSES = ["shutdown", "unavailable"];

/**
 * @typedef {object} Listener
 * @property {(hello: Hello) => void} opened
 * @property {(event: ServerEvent) => void} heard
 * @property {(goodbye: Goodbye | null) => void} closed After a goodbye, the
 * socket waits for `open`.
 * @property {(reason: string) => void} refused The server would not take the socket. It is tried again.
 */

/** @typedef {{ reason: string, cause: string }} Goodbye */
/** @typedef {{ answered: (reply: Reply | null) => void, timeoutMs: number }} Waiting */

export class Socket {
  #url;
  #listener;
  /** @type {WebSocket | null} */
  #socket = null;
  #isGreeted = false;
  /** Whether this is the first connection, which has the cookie that came with the page. */
  #isFirst = true;
  #isFetchingCookie = false;
  /** Whether any connection of this tab has been greeted. */
  #hasPlayed = false;
  /** The last reply was a question, so the next line is taken as its answer. */
  #isAsked = false;
  /** @type {Waiting[]} One for each line that has no reply yet. */
  #waiting = [];
  /** @type {Goodbye | null} */
  #goodbye = null;
  #retryMs = FIRST_RETRY_MS;
  /** Fires when it is time to reconnect, or to give up on a reply. */
  #timer = 0;

  /**
   * @param {string} path
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#url = address(path);
    this.#url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    // By this id the server tells this tab's own dead socket from another tab's live one.
    this.#url.searchParams.set("tab", crypto.getRandomValues(new Uint32Array(2)).join("-"));
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#check());
    addEventListener("online", () => this.#check());
    this.open();
  }

  /** Connects because the player has asked to, and so takes over from any other connection of theirs. */
  open() {
    this.#connect(this.#url);
  }

  /** Connects unasked, and so yields to a connection on which the player has gone on meanwhile. */
  #reconnect() {
    const url = new URL(this.#url);
    if (this.#hasPlayed) {
      url.searchParams.set("yield", "");
    }
    this.#connect(url);
  }

  /**
   * Connects now, unless it is connected or connecting.
   * @param {URL} url
   */
  async #connect(url) {
    if (this.#socket || this.#isFetchingCookie) {
      return;
    }
    this.#goodbye = null;
    const hasCookie = this.#isFirst && !hasTicket();
    this.#isFirst = false;
    if (!hasCookie && !(await this.#mayConnect())) {
      this.#drop();
      return;
    }
    const socket = new WebSocket(url);
    socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    socket.onclose = () => this.#drop();
    this.#socket = socket;
    this.#watch();
  }

  /**
   * Fetches the cookie. That also finds out why the server refuses a socket, which a browser does not tell.
   * @returns {Promise<boolean>}
   */
  async #mayConnect() {
    this.#isFetchingCookie = true;
    try {
      const reason = await fetchCookie();
      if (reason) {
        this.#listener.refused(reason);
      }
      return reason === null;
    } catch {
      return false;
    } finally {
      this.#isFetchingCookie = false;
    }
  }

  /**
   * Sends a line. `answered` gets its reply, or null if the connection is down
   * or drops first. It is a callback so that replies and events are handled
   * strictly in order.
   * @param {string} line
   * @param {(reply: Reply | null) => void} answered
   */
  ask(line, answered) {
    this.#send(line, { answered, timeoutMs: SLOW_MS });
  }

  /**
   * As `ask`, for a line that the server answers at once.
   * @param {string} line
   * @param {(reply: Reply | null) => void} answered
   */
  askQuickly(line, answered) {
    this.#send(line, { answered, timeoutMs: QUICK_MS });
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

  /** Starts the timeout for the next expected reply. */
  #watch() {
    clearTimeout(this.#timer);
    const timeoutMs = this.#isGreeted ? this.#waiting.at(0)?.timeoutMs : QUICK_MS;
    if (timeoutMs !== undefined) {
      this.#timer = setTimeout(() => this.#drop(), timeoutMs);
    }
  }

  /**
   * Checks the connection, which may be long dead on a phone that has slept.
   */
  #check() {
    if (document.hidden) {
      return;
    }
    if (this.#isGreeted) {
      if (!this.#isAsked && this.#waiting.length === 0) {
        this.askQuickly("/whoami", () => {});
      }
    } else if (!this.#goodbye || this.#goodbye.cause === "idle") {
      this.#reconnect();
    }
  }

  /** @param {Reply | ServerEvent} message */
  #receive(message) {
    if (message.type === "event") {
      if (message.event === "bye" && !TEMPORARY_CAUSES.includes(message.cause)) {
        this.#goodbye = message;
      } else if (message.event === "cookie") {
        redeem(message.ticket);
      }
      this.#listener.heard(message);
    } else if (!this.#isGreeted && message.type === "hello") {
      this.#isGreeted = true;
      this.#hasPlayed = true;
      this.#retryMs = FIRST_RETRY_MS;
      this.#listener.opened(message);
    } else {
      if (message.type === "bye") {
        this.#goodbye = { reason: "You have left the hall.", cause: "quit" };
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
    if (!this.#goodbye) {
      // The delay is random, so that clients do not all reconnect at once after
      // a restart.
      this.#timer = setTimeout(() => this.#reconnect(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    }
    this.#listener.closed(this.#goodbye);
  }
}
