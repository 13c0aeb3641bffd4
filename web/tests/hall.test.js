// The rest of the hall, with no command typed.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, finishGame, loseByKeys, movesAre } from "./hall.js";
import { pick, press, shows, submit, tool, until } from "./hall.js";

const NO_LIMIT = "[limits]\ninputs_per_second = 0\n";

test("a browser races real telnet", async (t) => {
  const hall = await Hall.start(t, "[race]\ngoal = 32\nlobby_seconds = 3\ncountdown_seconds = 1");
  const page = await hall.play(PHONE);
  const line = `${tool("telnet")} 127.0.0.1 ${hall.port}`;
  const telnet = spawn(tool("script"), ["-qc", line, "/dev/null"], { env: { ...process.env, TERM: "xterm" } });
  hall.atEnd(() => telnet.kill("SIGKILL"));
  let screen = "";
  telnet.stdout.on("data", (bytes) => (screen += bytes));
  await until("telnet has a board", () => screen.includes("SCORE"));
  telnet.stdin.write("/plain\r/name tel\r/race\r");
  await shows(page, "#message", "tel has opened a race");
  await press(page, "Join");
  await shows(page, "#message", "Go!");
  await shows(page, "#rivals", "tel");
  telnet.stdin.write("wasdwa");
  await until("telnet's moves show", async () => (await page.locator("#rivals .tile").count()) > 2);
  await loseByKeys(page);
  await shows(page, "#card", "You win!");
  const name = await page.textContent("#me");
  await until("telnet hears the result", () => screen.includes(`${name} wins`));
  await press(page, "Rematch");
  await shows(page, "#card", "Lobby closes in");
});

test("a visitor joins a hosted race from the list, and hosts one", async (t) => {
  const hall = await Hall.start(t, "[race]\ncountdown_seconds = 0");
  const host = await hall.bot("hana");
  await host("/host threes to 12");
  const page = await hall.play(PHONE);
  await press(page, "Race");
  await shows(page, "#sheet", "Threes! to 12");
  await pick(page, "Join ~hana");
  await shows(page, "#card", "hana hosts");
  await host("/start");
  await shows(page, "#title", "Threes!");
  await host("wasd".repeat(20));
  await shows(page, "#card", "Points");
  await host("/leave");
  await page.locator("#card").getByRole("button", { name: "Next round" }).waitFor();
  await page.locator("#card").getByRole("button", { name: "Leave" }).click();

  await press(page, "Race");
  await page.locator("#sheet").waitFor();
  await pick(page, "Host");
  await submit(page, { "First to tile": "100" });
  await shows(page, "dialog[open]", "100 is not a goal");
  await submit(page, { "First to tile": "64" });
  await press(page, "Start");
  await shows(page, "#panel-title", "Round 1, first to 64");
});

test("a question about a race closes when the race ends", async (t) => {
  const hall = await Hall.start(t, "[race]\ncountdown_seconds = 0");
  const host = await hall.bot("hana");
  await host("/host 2048 to 32");
  const page = await hall.play(PHONE);
  await command(page, "/join hana");
  await shows(page, "#card", "hana hosts");
  assert.match((await page.getAttribute("#line", "placeholder")) ?? "", /To this game/);
  await host("/start");
  await shows(page, "#panel-title", "Round 1");
  await until("it has moved", async () => {
    // An opening with both tiles in a corner allows only two of the moves.
    await page.keyboard.type("wasd");
    return (await host("/who")).players.some((it) => it.name !== "hana" && it.moves > 0);
  });
  await press(page, "Give up");
  await shows(page, "dialog[open]", "Give up the race?");
  await host("wasd".repeat(60));
  await page.locator("#question").waitFor({ state: "hidden" });
  await shows(page, "#card", "Points");
});

test("talk goes both ways, and stays text", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE);
  const markup = "<img src=x onerror=alert(1)>: /race";
  await (
    await hall.bot("eve")
  )(`/shout ${markup}`);
  await shows(page, "#message", markup);
  await page.keyboard.type("wasd");
  await press(page, "Talk");
  assert.equal(await page.locator("#lines :is(img, button:not(.name))").count(), 0);
  await page.locator("#line").fill("hello <b>all</b>");
  await press(page, "Send");
  await shows(await hall.play(), "#lines", "hello <b>all</b>");
});

test("the daily is played, shared and reviewed", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const page = await hall.play(PHONE);
  await pick(page, "Daily Threes!");
  await shows(page, "#kind", "Daily #");
  await loseByKeys(page);
  await shows(page, "#card", "The next opens in");
  await press(page, "Share");
  await shows(page, ".to-copy", `${hall.url}#daily=threes`);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Review" }).click();
  await shows(page, "#summary", "Accuracy");
  await shows(page, "#summary", "The game ended by");

  await page.getByRole("link", { name: "Try from here" }).click();
  await shows(page, "#kind", "Retry of move");
  assert.equal(await page.locator("#places").isVisible(), false);
  assert.match((await page.getAttribute("#line", "placeholder")) ?? "", /To everyone/);
});

test("a game's page opens at a move, steps, plays and leads to its ghost", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const bot = await hall.bot("ada");
  const id = await finishGame(bot);
  const { seed, moves } = await bot(`/replay ${id}`);
  await bot(`/new ${seed}`);
  const page = await (await hall.browser()).newPage();
  await page.goto(hall.url);
  await shows(page, "#board", /\d/);
  await command(page, `/replay ${id} 20`);
  await shows(page, "#place", "Move 20 of");
  assert.deepEqual(await boardOf(page), (await bot(moves.slice(0, 19))).board);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#place", "Move 21 of");
  assert.deepEqual(await boardOf(page), (await bot(moves[19])).board);
  await page.selectOption("#speed", "50");
  await press(page, "Play");
  await shows(page, "#place", "The end");
  assert.deepEqual(await boardOf(page), (await bot(moves.slice(20))).board);
  await page.getByRole("link", { name: "Race it" }).click();
  await shows(page, "#rows", "ada's ghost");
});

test("a game's page is read with no script", async (t) => {
  const hall = await Hall.start(t);
  const id = await finishGame(await hall.bot("ada"));
  const page = await (await hall.browser({ javaScriptEnabled: false })).newPage();
  await page.goto(`${hall.url}game/${id}`);
  await page.getByRole("link", { name: "The start" }).click();
  await page.getByRole("link", { name: "One move on" }).click();
  await shows(page, "#place", "Move 2 of");
});

test("a table on the wall and a watched game keep themselves up to date, and take no seat", async (t) => {
  const hall = await Hall.start(t);
  const context = await hall.browser();
  const [wall, watcher] = [await context.newPage(), await context.newPage()];
  await wall.goto(`${hall.url}top?bots`);
  await watcher.goto(`${hall.url}watch/ada`);
  await shows(watcher, "#card", "not online");
  const ada = await hall.bot("ada");
  await shows(watcher, "#kind", "Watching ~ada");
  const state = await ada("wasd".repeat(5));
  await movesAre(watcher, state.moves);
  assert.deepEqual(await boardOf(watcher), state.board);
  await shows(wall, "tbody", "ada");
  assert.equal((await ada("/who")).online, 1);
});

test("a desktop shows the day's ranks beside the board", async (t) => {
  const page = await (await Hall.start(t, NO_LIMIT)).play();
  await loseByKeys(page);
  await shows(page, "#rows .own", await page.textContent("#score"));
});

test("the tables open over the game, and any command's reply is shown", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await page.getByRole("link", { name: "Tables" }).click();
  await page.getByRole("link", { name: "Ratings" }).click();
  await shows(page, "#sheet", "No ratings yet");
  await page.keyboard.press("Escape");
  await command(page, "/set");
  await shows(page, "#sheet", "Chat: on");
});
