// Staying the same player, whatever happens to the link.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, finishGame, freePort, loneTile, movesAre } from "./hall.js";
import { openGame, pick, press, shows, submit, tool, until } from "./hall.js";

const isBack = (page) => page.locator("#offline").waitFor({ state: "hidden" });

test("a newer tab takes over, and the older says so and stays away until it is asked", async (t) => {
  const hall = await Hall.start(t);
  const older = await hall.play();
  await loneTile(older);
  await older.keyboard.press("s");
  await movesAre(older, 1);
  await older.evaluate(() => {
    window.opened = 0;
    window.WebSocket = new Proxy(WebSocket, { construct: (kind, args) => (window.opened++, new kind(...args)) });
  });
  await older.clock.install();
  const newer = await openGame(older.context(), hall.url);
  assert.deepEqual(await boardOf(newer), await boardOf(older));
  await shows(older, "#card", "taken over");
  await older.clock.fastForward("10:00");
  await older.keyboard.press("d");
  await older.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  assert.equal(await older.evaluate(() => window.opened), 0);
  assert.equal(await older.evaluate(() => document.cookie), "");
  await press(older, "Play here");
  await shows(newer, "#card", "taken over");
});

test("a dropped link and a restarted server come back to the same board, with no move played twice", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(undefined, relay.url);
  await loneTile(page);
  relay.hold();
  await page.keyboard.press("d");
  await until("the server has played it", () => relay.held.length > 0);
  relay.cut();
  await movesAre(page, 1);
  await isBack(page);
  const board = await boardOf(page);

  await hall.stop("SIGTERM");
  await page.locator("#offline").waitFor();
  await page.keyboard.press("s");
  await hall.launch();
  await isBack(page);
  await command(page, "/board");
  await command(page, "/whoami");
  await shows(page, "#message", "You are");
  assert.deepEqual(await boardOf(page), board);
  await movesAre(page, 1);
});

test("a cut link comes back to the lobby, the race, the ghost race and the retry", async (t) => {
  const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0\ngoal = 2048");
  const relay = await hall.relay();
  const page = await hall.play(PHONE, relay.url);
  const bob = await hall.bot("bob");
  await finishGame(bob);
  const { id } = (await bob("/games")).games[0];
  const cutAndCompare = async (whileAway = async () => {}) => {
    const board = await boardOf(page);
    relay.isDown = true;
    relay.cut();
    await page.locator("#offline").waitFor();
    await page.keyboard.type("wasd");
    await whileAway();
    relay.isDown = false;
    await isBack(page);
    await command(page, "/whoami");
    await shows(page, "#message", "You are");
    assert.deepEqual(await boardOf(page), board);
  };
  await command(page, "/name ada");
  await shows(page, "#me", "ada");
  await cutAndCompare();
  await shows(page, "#me", "ada");
  const ownBoard = await boardOf(page);

  await command(page, `/retry ${id} 20`);
  await shows(page, "#kind", "Retry of move 20");
  await cutAndCompare();
  await shows(page, "#kind", "Retry of move 20");

  await command(page, `/race ${id}`);
  await shows(page, "#rivals", "ghost");
  await cutAndCompare();
  await shows(page, "#rivals", "ghost");
  await command(page, "/leave");
  await shows(page, "#message", "Back at your own game");

  await command(page, "/host");
  await shows(page, "#card", "ada hosts");
  await cutAndCompare();
  await shows(page, "#card", "ada hosts");
  assert.equal((await bob("/join ada")).type, "ok");
  await press(page, "Start");
  await shows(page, "#panel-title", "Round 1");
  await cutAndCompare(() =>
    until("bob sees that ada is away", async () => (await bob("/standings")).standings.some((it) => it.away)),
  );
  const { status, standings } = await bob("/standings");
  assert.deepEqual([status, standings.some((it) => it.left || it.away)], ["running", false]);
  await command(page, "/leave");
  await until("her own game is as she left it", async () => String(await boardOf(page)) === String(ownBoard));
  await movesAre(page, 0);
});

test("a tab that comes back by itself yields to a terminal, and takes over when it is asked", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(PHONE, relay.url);
  await command(page, "/register ada ada-secret");
  await shows(page, "#me", /^ada$/);
  relay.isDown = true;
  relay.cut();
  await page.locator("#offline").waitFor();
  const terminal = await hall.bot("other");
  await terminal("/login ada ada-secret");
  await terminal("/host");
  relay.isDown = false;
  await shows(page, "#card", "playing somewhere else");
  assert.equal((await terminal("/standings")).host, "ada");
  await press(page, "Play here");
  await shows(page, "#card", "ada hosts");
});

test("a tab replaces its own dead socket, which the server still takes for live", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(PHONE, relay.url);
  await loneTile(page);
  relay.cutNearSide();
  await page.locator("#offline").waitFor();
  await isBack(page);
  await until("it plays again", async () => {
    await page.keyboard.press("a");
    return (await page.textContent("#moves")) !== "0";
  });
});

test("a new visitor who reloads before moving still has the daily and the name that they chose", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE, `${hall.url}#daily=threes`);
  await shows(page, "#kind", /daily/i);
  await command(page, "/name ada");
  await shows(page, "#me", "ada");
  const board = await boardOf(page);
  await page.reload();
  await shows(page, "#me", "ada");
  await shows(page, "#kind", /daily/i);
  assert.deepEqual(await boardOf(page), board);
});

test("a phone that wakes to a dead link finds that out, and reconnects", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(PHONE, relay.url);
  await loneTile(page);
  await page.keyboard.press("s");
  await movesAre(page, 1);
  await page.clock.install();
  relay.hold();
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await page.clock.fastForward(9000);
  await page.locator("#offline").waitFor();
  relay.cut();
  await isBack(page);
  await movesAre(page, 1);
});

test("a link that dies between the answers to two quick moves is found out too", async (t) => {
  const hall = await Hall.start(t);
  const context = await hall.browser(PHONE);
  let sent = 0;
  await context.routeWebSocket(/ws\?ask/, (near) => {
    const far = near.connectToServer();
    near.onMessage((line) => (line.length === 1 && ++sent === 2) || far.send(line));
  });
  const page = await openGame(context, hall.url);
  await loneTile(page);
  await page.clock.install();
  await page.evaluate(() =>
    ["ArrowRight", "ArrowLeft"].forEach((key) =>
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })),
    ),
  );
  await movesAre(page, 1);
  await page.clock.fastForward(9000);
  await until("it plays again", async () => {
    await page.keyboard.press("a");
    return (await page.textContent("#moves")) !== "1";
  });
});

test("a tab that was closed as idle comes back with the next key, and asks nothing unprompted", async (t) => {
  const hall = await Hall.start(t);
  const context = await hall.browser();
  const links = [];
  const sent = [];
  await context.routeWebSocket(/ws\?ask/, (near) => {
    const far = near.connectToServer();
    near.onMessage((line) => far.send(line) ?? sent.push(line));
    links.push(near);
  });
  const page = await openGame(context, hall.url);
  await shows(page, "#places", "no scores");
  await page.clock.install();
  await page.clock.fastForward(60_000);
  await hall.bot("newcomer");
  await shows(page, "#online", "2 online");
  await page.clock.fastForward(60_000);
  links[0].send(JSON.stringify({ type: "event", event: "bye", cause: "idle", reason: "You were idle." }));
  await links[0].close();
  await shows(page, "#card", "idle");
  assert.equal(sent.length, 0);
  await page.keyboard.press("a");
  await page.locator("#card").waitFor({ state: "hidden" });
});

test("a link brings a terminal's player to the phone, and its secret reaches no log", async (t) => {
  const hall = await Hall.start(t);
  const terminal = await hall.bot("ada");
  const { board } = await terminal("wasd");
  const { url, code } = await terminal("/link");
  const context = await hall.browser(PHONE);
  const sent = [];
  context.on("request", (request) => sent.push(request.url().split("#")[0], request.headers().referer));
  const page = await openGame(context, url);
  await shows(page, "#me", "ada");
  assert.deepEqual(await boardOf(page), board);
  assert.ok(![...sent, hall.log, page.url()].join().includes(code));

  await pick(page, "Your account", "Play elsewhere");
  const back = (await page.textContent(".to-copy")).split("=")[1];
  assert.equal((await (await hall.bot("other"))(`/resume ${back}`)).name, "ada");
});

test("a guest with games is asked before signing in, and is given a way back", async (t) => {
  const hall = await Hall.start(t);
  await (
    await hall.bot("bob")
  )("/register bob bob-secret");
  const page = await hall.play(PHONE);
  await page.keyboard.type("wasd");
  await shows(page, "#moves", /[2-4]/);
  await pick(page, "Your account", "Sign in");
  for (const [password, result] of [
    ["wrong-one", "Wrong password"],
    ["bob-secret", "Keep this code"],
  ]) {
    await submit(page, { Name: "bob", Password: password });
    await press(page, "Continue");
    await shows(page, "dialog[open]", result);
  }
  await page.reload();
  await shows(page, "#me", "bob");
  const code = await page.textContent(".to-copy");
  await press(page, "I have it, or do not need it");
  assert.equal((await (await hall.bot("other"))(`/resume ${code}`)).type, "hello");
  assert.ok(!(await page.evaluate(() => JSON.stringify(localStorage))).includes(code));
});

test("it works behind nginx, under a sub-path and with TLS, as the manual sets it up", async (t) => {
  const port = await freePort();
  const site = `https://127.0.0.1:${port}/2048`;
  const hall = await Hall.start(t, `web_url = "${site}"`);
  const manual = await readFile(join(import.meta.dirname, "../../docs/operating.md"), "utf8");
  const section = /```nginx\n([^`]+)```/.exec(manual)[1].replace(":4380", `:${hall.webPort}`);
  const inFolder = { cwd: hall.folder, stdio: "ignore" };
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem";
  execFileSync(tool("openssl"), request.split(" "), inFolder);
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  await writeFile(
    join(hall.folder, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${folders.join(" ")}
      server { listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; ${section} } }`,
  );
  const nginx = spawn(tool("nginx"), ["-p", hall.folder, "-c", "nginx.conf", "-e", "stderr"], inFolder);
  hall.atEnd(() => nginx.kill("SIGKILL") && once(nginx, "exit"));
  const context = await hall.browser();
  await until("nginx listens", () => context.request.get(`${site}/top`).catch(() => false));
  const failed = [];
  context.on("response", (response) => response.status() >= 400 && failed.push(response.url()));

  const page = await openGame(context, site);
  await page.keyboard.type("wasd");
  await shows(page, "#moves", /[2-4]/);
  const [cookie] = await context.cookies();
  assert.deepEqual([cookie.path, cookie.secure, cookie.httpOnly], ["/2048", true, true]);
  const name = await page.textContent("#me");
  const id = await finishGame(await hall.bot("bot"));
  await page.goto(`${site}/game/${id}#5`);
  await shows(page, "#place", "Move 5 of");
  await page.getByRole("link", { name: "Play" }).click();
  await shows(page, "#me", name);
  assert.deepEqual(failed, []);
});

test("a new visitor whom a restart has forgotten is told so, and keys meant for the race move nothing", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE);
  await command(page, "/host");
  await shows(page, "#card", "hosts");
  await hall.stop("SIGKILL");
  await page.locator("#offline").waitFor();
  await hall.launch();
  await until("a key is refused", async () => {
    await page.keyboard.press("a");
    await page.keyboard.press("d");
    return /no longer knows you.*Wait a second/.test(await page.textContent("#message"));
  });
  await movesAre(page, 0);

  // A command shows that the player knows where they are.
  await command(page, "/board");
  await until("a move counts", async () => {
    await page.keyboard.type("wasd");
    return (await page.textContent("#moves")) !== "0";
  });
  assert.doesNotMatch(await page.textContent("#message"), /Wait a second/);
});
