// Keys and touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, loneTile, movesAre, pick, press, shows, touch, until } from "./hall.js";

const cellOf = async (page, value) => (await boardOf(page)).indexOf(value);

test("it plays the moment it opens, by WASD and by arrows, and shows the server's board", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play();
  await command(page, "/new 7");
  await shows(page, "#kind", "Practice");
  for (const key of ["a", "s", "ArrowRight", "ArrowUp", "a", "ArrowDown", "d", "w"]) {
    await page.keyboard.press(key);
  }
  const bot = await hall.bot("bot");
  await bot("/new 7");
  const expected = await bot("asdwasdw");
  await movesAre(page, expected.moves);
  assert.deepEqual(await boardOf(page), expected.board);
});

test("tiles start to move before the server has answered, and the new one comes only from it", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(undefined, relay.url);
  await loneTile(page);
  await page.evaluate(() => addEventListener("keydown", () => (window.moving = document.getAnimations().length)));
  relay.hold();
  await page.keyboard.press("d");
  assert.ok((await page.evaluate(() => window.moving)) > 0);
  assert.deepEqual((await boardOf(page)).filter(Boolean), [512]);
  assert.equal(await cellOf(page, 512), 7);
  await until("the answer is on its way", () => relay.held.length > 0);
  relay.release();
  await movesAre(page, 1);
  assert.equal((await boardOf(page)).filter(Boolean).length, 2);
});

test("on a link with 200 ms of delay no key is dropped, and each cuts the last animation short", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay();
  const page = await hall.play(undefined, relay.url);
  await command(page, "/new 3");
  await shows(page, "#kind", "Practice");
  relay.delay = 200;
  const keys = "asdw".repeat(10);
  await page.keyboard.type(keys);
  const bot = await hall.bot("bot");
  await bot("/new 3");
  const expected = await bot(keys);
  await movesAre(page, expected.moves);
  assert.deepEqual(await boardOf(page), expected.board);
  await until("all is at rest", async () => (await page.locator("#board .spent").count()) === 0);
});

test("keys with a modifier, and keys typed in a field, are no moves", async (t) => {
  const page = await (await Hall.start(t)).play();
  await loneTile(page);
  await page.evaluate(() => addEventListener("keydown", (event) => (window.wasTaken ||= event.defaultPrevented)));
  for (const chord of ["Control+s", "Meta+d", "Alt+ArrowUp"]) {
    await page.keyboard.press(chord);
  }
  await page.locator("#line").pressSequentially("wasd");
  assert.equal(await page.evaluate(() => window.wasTaken), false);
  assert.equal(await cellOf(page, 512), 5);
});

test("a password typed on the board is not shouted", async (t) => {
  const page = await (await Hall.start(t)).play();
  const opensTalk = (keys) =>
    page.evaluate((keys) => {
      [...keys].forEach((key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
      return document.activeElement.id === "line";
    }, keys);
  await page.clock.install();
  assert.equal(await opensTalk("xbc"), false);
  await page.clock.fastForward(600);
  assert.equal(await opensTalk("c"), true);
});

test("WASD goes by position, on AZERTY and on a Cyrillic layout", async (t) => {
  const page = await (await Hall.start(t)).play();
  await loneTile(page);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyW", key: "z" });
  await movesAre(page, 1);
  await devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code: "KeyA", key: "ф" });
  await movesAre(page, 2);
  assert.ok((await cellOf(page, 512)) <= 1);
  await shows(page, "#speech", /Moved left: .*new \d at row \d column \d\. Score \d+\./);
});

test("a swipe anywhere moves once, and neither scrolls nor presses a button", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  const board = await page.locator("#board").boundingBox();
  assert.ok(board.y + board.height > 640, "it is under the thumb");
  await loneTile(page);
  await touch(page, [
    [180, 30],
    [180, 70],
    [180, 300],
  ]);
  await movesAre(page, 1);
  assert.equal(await cellOf(page, 512), 13);
  await touch(page, [
    [20, 690],
    [45, 690],
    [50, 690],
  ]);
  await movesAre(page, 2);
  await touch(page, [
    [180, 500],
    [180, 460],
    [180, 200],
  ]);
  await movesAre(page, 3);
  assert.deepEqual(await page.evaluate(() => [scrollY, document.querySelector("dialog[open]")]), [0, null]);
});

test("in Threes! a half-made swipe shows the move, and can be taken back", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await pick(page, "Threes!");
  await shows(page, "#title", "Threes!");
  await command(page, "/new 1");
  await command(page, "/setup 0,0,0,0/0,48,0,0/0,0,0,0/0,0,0,0");
  await until("it is set up", async () => (await cellOf(page, 48)) === 5);
  const offset = () => page.$eval("#board [data-value='48']", (tile) => parseFloat(tile.style.translate) || 0);
  const lift = await touch(
    page,
    [
      [100, 400],
      [120, 400],
      [125, 400],
    ],
    { lift: false },
  );
  await until("the tile follows", async () => (await offset()) > 10);
  await lift();
  await until("it goes back", async () => (await offset()) === 0);
  assert.equal(await cellOf(page, 48), 5);
  await touch(page, [
    [100, 400],
    [130, 400],
    [190, 400],
  ]);
  await movesAre(page, 1);
  assert.equal(await cellOf(page, 48), 6);
});

test("a stray tap restarts nothing", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await page.keyboard.type("wasd");
  await shows(page, "#moves", /[2-4]/);
  await press(page, "New");
  await press(page, "Cancel");
  assert.notEqual(await page.textContent("#moves"), "0");
  await press(page, "New");
  await press(page, "Start again");
  await movesAre(page, 0);
});

test("a win waits for the player", async (t) => {
  const page = await (await Hall.start(t)).play();
  await command(page, "/new 1");
  await command(page, "/setup 1024,1024,0,0/0,0,0,0/0,0,0,0/0,0,0,0");
  await shows(page, "#board", "1024");
  await page.keyboard.press("a");
  await shows(page, "#card", "You win!");
  await page.keyboard.press("s");
  assert.equal(await cellOf(page, 2048), 0);
  await press(page, "Keep going");
  await page.locator("#card").waitFor({ state: "hidden" });
  await page.keyboard.press("s");
  await movesAre(page, 2);
});

test("what follows a command is masked unless the command is known to take no password", async (t) => {
  const page = await (await Hall.start(t)).play();
  await page.keyboard.press("/");
  for (const [line, type] of [
    ["/login ada secret", "password"],
    ["/logn ada secret", "password"],
    ["/tell ada hello", "text"],
    ["/threes 7", "text"],
    ["hello there", "text"],
  ]) {
    await page.locator("#line").fill(line);
    assert.equal(await page.getAttribute("#line", "type"), type, line);
  }
});
