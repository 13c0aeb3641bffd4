// The main journeys in Firefox and WebKit, driven over WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { Hall, freePort, tool, until } from "./hall.js";
import { layoutFaults } from "./layout.js";

const ARROWS = "\uE012\uE015\uE014\uE013";
const ENTER = "\uE007";

const BROWSERS = {
  Firefox: () => ({
    driver: [tool("geckodriver")],
    options: {
      "moz:firefoxOptions": {
        binary: tool("firefox-esr"),
        args: ["-headless"],
        prefs: { "network.dns.disabled": true },
      },
    },
  }),
  WebKit: () => ({ driver: [tool("xvfb-run"), "-a", tool("WebKitWebDriver")], options: {} }),
};

/** Starts a browser, and returns the few things that a journey does with it. */
async function drive(hall, { driver: [program, ...flags], options }) {
  const port = await freePort();
  const env = { ...process.env, HOME: hall.folder };
  const child = spawn(program, [...flags, `--port=${port}`], { env, stdio: "ignore", detached: true });
  hall.atEnd(() => process.kill(-child.pid, "SIGKILL"));
  let base = `http://127.0.0.1:${port}`;
  const post = async (path, body = {}) => {
    const options = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    };
    const { value } = await (await fetch(base + path, options)).json();
    assert.equal(value?.error, undefined, value?.message);
    return value;
  };
  await until("the driver listens", () => fetch(`${base}/status`).catch(() => false));
  base += `/session/${(await post("/session", { capabilities: { alwaysMatch: options } })).sessionId}`;

  const run = (script, ...args) => post("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const find = async (selector, text) => {
    const match = (selector, text) =>
      [...document.querySelectorAll(selector)].find(
        (it) => it.clientHeight + it.offsetHeight && it.textContent.includes(text),
      );
    let found;
    await until(`${selector} shows "${text}"`, async () => (found = await run(match, selector, text)));
    return Object.values(found)[0];
  };
  const type = (keys) => {
    const actions = [...keys].flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    return post("/actions", { actions: [{ type: "key", id: "keys", actions }] });
  };
  const shows = async (selector, text) => {
    const element = await find(selector, text);
    await run(() => document.getAnimations().forEach((it) => it.finish()));
    return element;
  };
  return {
    run,
    type,
    shows,
    open: (url) => post("/url", { url }),
    back: () => post("/back"),
    press: async (text) =>
      post(
        `/element/${await shows(":is(dialog[open], body:not(:has(dialog[open]))) :is(button, .button)", text)}/click`,
      ),
    fits: async () => assert.deepEqual(await run(layoutFaults, false), []),
  };
}

for (const [name, settings] of Object.entries(BROWSERS)) {
  test(`${name} plays, talks, registers, races, reviews and outlasts a restart`, async (t) => {
    const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0");
    const { open, press, shows, type, run, fits } = await drive(hall, settings());
    await open(hall.url);
    await shows("#rule", "merge");
    await fits();
    await until("the game is over", async () => {
      await type(ARROWS.repeat(8));
      return run(() => !document.getElementById("card").hidden);
    });
    await shows("#card", "rank 1 today");
    await fits();

    await type("/");
    await type(`shout hello${ENTER}`);
    await shows("#lines", "You shout: hello");
    await type("\uE00C");
    await press("Menu");
    await press("Your account");
    await press("Register");
    await until("the form has the focus", () => run(() => document.activeElement.matches("input")));
    await fits();
    await type(`ada\uE004ada-secret\uE004ada-secret${ENTER}`);
    await shows("#message", "You are ada, registered");

    await press("Race");
    await press("Easy");
    await shows("#rivals", "solver");
    await fits();
    await press("Give up");
    await shows("#card", "Game over");

    await hall.stop("SIGTERM");
    await shows("#offline", "Reconnecting");
    await hall.launch();
    await until("it is back", () => run(() => document.getElementById("offline").hidden));
    await shows("#me", "ada");
    await press("Review");
    await until("the review opens", () => run(() => location.pathname.startsWith("/game/")));
    await press("«");
    await shows("#place", "Move 1 of");
    await press("Share this move");
    await shows(".to-copy", "#1");
  });
}
