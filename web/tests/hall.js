// A server and a browser for a test. All traffic is on loopback.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { WebSocket } from "ws";

const PROGRAM = process.env.TILEHALL ?? join(import.meta.dirname, "../../target/debug/tilehall");
export const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

export function tool(name) {
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (!found) {
    throw new Error(`${name} is not installed`);
  }
  return found;
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? tool("chromium"),
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** Waits for a condition. Only a failing test waits long. */
export async function until(what, holds) {
  const deadline = Date.now() + 30_000;
  while (!(await holds())) {
    if (Date.now() > deadline) {
      throw new Error(`gave up waiting until ${what}`);
    }
    await sleep(10);
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class Hall {
  /** What the pages have reported as wrong. A test fails if there is any. */
  faults = [];
  #closers = [];

  static async start(test, settings = "") {
    const hall = new Hall();
    hall.folder = await mkdtemp(join(tmpdir(), "tilehall-"));
    hall.webPort = 0;
    await writeFile(join(hall.folder, "settings.toml"), settings);
    await hall.launch();
    test.after(async () => {
      for (const close of hall.#closers.reverse()) {
        await close();
      }
      await hall.stop("SIGKILL");
      await rm(hall.folder, { recursive: true });
      if (hall.faults.length > 0) {
        throw new Error(hall.faults.join("\n"));
      }
    });
    return hall;
  }

  /** It comes back on the same web port. */
  async launch({ web = `127.0.0.1:${this.webPort}`, env = {} } = {}) {
    const flags = ["--listen", "127.0.0.1:0", "--web", web, "--config", "settings.toml"];
    this.process = spawn(PROGRAM, flags, { cwd: this.folder, env: { RUST_LOG: "debug", ...env } });
    this.log = "";
    this.process.stderr.on("data", (text) => (this.log += text));
    await until("the server listens", () => this.log.includes("try: telnet"));
    this.port = Number(/listening on \S+:(\d+)/.exec(this.log)[1]);
    this.webPort = Number(/web on \S+:(\d+)/.exec(this.log)[1]);
    this.url = `http://127.0.0.1:${this.webPort}/`;
  }

  async stop(signal) {
    if (this.process.kill(signal)) {
      await once(this.process, "exit");
    }
  }

  atEnd(close) {
    this.#closers.push(close);
  }

  /** A browser that has not been here. */
  async browser(options = DESKTOP) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    context.on("weberror", (error) => this.faults.push(error.error().stack));
    context.on("console", (message) => /Content Security/.test(message.text()) && this.faults.push(message.text()));
    this.atEnd(() => context.close());
    return context;
  }

  /** The game's page, once it has a board. */
  async play(options, url = this.url) {
    return openGame(await this.browser(options), url);
  }

  /** Returns a function that sends a line and gives its reply. */
  async bot(name) {
    const socket = connect(this.port, "127.0.0.1").on("error", () => {});
    this.atEnd(() => socket.destroy());
    const reader = createInterface(socket).on("error", () => {});
    const lines = reader[Symbol.asyncIterator]();
    const ask = async (line) => {
      socket.write(`${line}\n`);
      for (;;) {
        const { value } = await lines.next();
        if (value.startsWith("{") && JSON.parse(value).type !== "event") {
          return JSON.parse(value);
        }
      }
    };
    await ask("/json");
    await ask(`/name ${name}`);
    return ask;
  }

  /** As `bot`, but over a WebSocket, where a program plays among the people. */
  async person(name) {
    const socket = new WebSocket(`${this.url.replace("http", "ws")}ws`);
    this.atEnd(() => socket.close());
    const waiting = [];

    socket.onmessage = ({ data }) => JSON.parse(data).type === "event" || waiting.shift()?.(JSON.parse(data));
    const reply = (line) =>
      new Promise((resolve, reject) => {
        waiting.push(resolve);
        setTimeout(() => reject(new Error(`${name} got no reply to ${line}`)), 30_000).unref();
      });
    const ask = (line) => (socket.send(line), reply(line));
    await reply();
    await ask(`/name ${name}`);
    return ask;
  }

  /** A way to the web door that a test can slow, hold or cut. It sets these request `headers`, or with null removes them. */
  async relay(headers = {}) {
    const relay = { delay: 0, held: null, isDown: false, sockets: new Set(), nearSides: new Set() };
    const server = createServer((near) => {
      if (relay.isDown) {
        near.destroy();
        return;
      }
      relay.nearSides.add(near);
      const far = connect(this.webPort, "127.0.0.1");
      near.on("data", (bytes) => setTimeout(() => far.write(withHeaders(bytes, headers)), relay.delay));
      far.on("data", (bytes) => (relay.held ? relay.held.push(() => near.write(bytes)) : near.write(bytes)));
      for (const socket of [near, far]) {
        relay.sockets.add(socket);
        socket.on("error", () => {}).on("close", () => [near, far].forEach((end) => end.end()));
      }
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    relay.url = `http://127.0.0.1:${server.address().port}/`;
    relay.hold = () => (relay.held = []);
    relay.release = () => {
      relay.held.forEach((send) => send());
      relay.held = null;
    };
    // The browser sees its sockets close, and the server sees nothing.
    relay.cutNearSide = () => relay.nearSides.forEach((near) => near.removeAllListeners("close").destroy());
    relay.cut = () => {
      relay.held = null;
      relay.sockets.forEach((socket) => socket.destroy());
    };
    this.atEnd(() => {
      relay.cut();
      server.close();
    });
    return relay;
  }
}

/** On loopback, a request's head arrives in one piece. */
function withHeaders(bytes, headers) {
  let text = bytes.toString("latin1");
  if (!/^(GET|POST) \//.test(text)) {
    return bytes;
  }
  for (const [name, value] of Object.entries(headers)) {
    text = text.replace(new RegExp(`\r\n${name}:.*`, "i"), "");
    if (value !== null) {
      text = text.replace("\r\n", `\r\n${name}: ${value}\r\n`);
    }
  }
  return Buffer.from(text, "latin1");
}

export async function openGame(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await page.locator("#board .tile").first().waitFor();
  return page;
}

/** The tiles' numbers row by row, as a screen reader would find them. */
export function boardOf(page) {
  return page.$$eval("#board .cell", (cells) =>
    cells.map((it) => Number(it.querySelector(".tile")?.dataset.value ?? 0)),
  );
}

export async function shows(page, selector, text) {
  await page.locator(selector).filter({ hasText: text }).first().waitFor();
}

export function movesAre(page, count) {
  return shows(page, "#moves", new RegExp(`^${count}$`));
}

export async function command(page, line) {
  await page.keyboard.press("/");
  await page.locator("#line").fill(line);
  await page.keyboard.press("Enter");
  await page.locator("#line-form[aria-busy=true]").waitFor({ state: "detached" });
}

/** Practice, with a lone tile that can go any way. */
export async function loneTile(page) {
  await command(page, "/new 1");
  await command(page, "/setup 0,0,0,0/0,512,0,0/0,0,0,0/0,0,0,0");
  await until("it is set up", async () => (await boardOf(page))[5] === 512);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Presses one item after another in the sheet, starting from the menu. */
export async function pick(page, ...labels) {
  if (!(await page.locator("#sheet").isVisible())) {
    await press(page, "Menu");
  }
  for (const label of labels) {
    const item = page.locator("#sheet .button").filter({ hasText: new RegExp(`^${label}( |:|$)`) });
    await item.first().click();
  }
}

/** Fills in the form that is open in the sheet, and sends it. */
export async function submit(page, fields) {
  const form = page.locator("#sheet [open] form");
  for (const [label, text] of Object.entries(fields)) {
    await form.getByLabel(label, { exact: true }).fill(text);
  }
  await form.getByRole("button").click();
}

/** A real touch, from one point through others. With `lift` false the finger stays down. */
export async function touch(page, points, { lift = true } = {}) {
  const devtools = await page.context().newCDPSession(page);
  for (const [index, [x, y]] of points.entries()) {
    await devtools.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: [{ x, y }],
    });
  }
  const end = () => devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  return lift ? end() : end;
}

export async function finishGame(ask) {
  while (!(await ask("wasd".repeat(25))).over) {
    // On to the end.
  }
  return (await ask("/games")).games[0].id;
}

export async function loseByKeys(page) {
  while (!(await page.locator("#card").isVisible())) {
    await page.keyboard.type("wasdwasdwasd");
  }
}
