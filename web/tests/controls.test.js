// Everything has a control, and nothing stale is left on show.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, finishGame, loneTile, movesAre, openGame } from "./hall.js";
import { pick, press, shows, submit, until } from "./hall.js";

const NO_LIMIT = "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0\n";
const lacks = (page, selector, text) =>
  until(`${selector} lacks ${text}`, async () => !(await page.textContent(selector)).includes(text));

test("an account is made, its password changed and the account erased, by touch", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE);
  await pick(page, "Your account", "Register");
  await submit(page, { Name: "ada l", Password: "ada-secret", "Repeat the password": "ada-secrte" });
  await shows(page, "#sheet", "cannot contain spaces");
  await submit(page, { Name: "ada" });
  await shows(page, "#sheet", "The two passwords differ");
  await page.getByLabel("Repeat the password").fill("ada-secret");
  await page.$eval("#sheet [open] form", (form) => [form.requestSubmit(), form.requestSubmit()]);
  await shows(page, "#message", "You are ada, registered");

  const other = await hall.play();
  await command(other, "/login ada ada-secret");
  await shows(page, "#card", "Paused");
  await pick(other, "Your account", "Change password");
  await submit(other, {
    "Current password": "ada-secret",
    "New password": "new-secret",
    "Repeat the password": "new-secret",
  });
  await shows(other, "#message", "Your password is changed");
  await page.reload();
  await shows(page, "#sheet", "no longer signed in as ada");

  await (
    await hall.bot("bob")
  )("/tell ada a secret");
  await shows(other, "#lines", "a secret");
  await other.locator("#line").fill("my draft");
  await pick(other, "Your account", "Erase yourself");
  await submit(other, { "Your name": "ada" });
  await press(other, "Erase");
  await shows(other, "#message", "ada is erased");
  await lacks(other, "#lines", "a secret");
  assert.equal(await other.inputValue("#line"), "");
});

test("a tell waits with a mark, and its sender is answered, reported, blocked and unblocked", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE);
  const eve = await hall.bot("eve");
  await eve(`/tell ${await page.textContent("#me")} you are slow`);
  await shows(page, "#unread", "1");
  await page.locator("#open-talk").click();
  const about = async (label) => {
    await page.locator("#lines .name").click();
    await shows(page, "#sheet-title", "~eve");
    await pick(page, label);
  };
  await about("Message");
  await submit(page, { "Only they will see it": "please stop" });
  await shows(page, "#sheet", "You tell ~eve: please stop");
  await page.keyboard.type("wasd");
  assert.equal(await page.getByLabel("Only they will see it").inputValue(), "wasd");
  await page.locator("#sheet-close").click();
  await about("Report");
  await submit(page, {});
  await shows(page, "#message", /^The operator has your report, with 1 line of theirs\.$/);
  await about("Block");
  await lacks(page, "#lines", "you are slow");
  await page.locator("#close-talk").click();
  await pick(page, "Your account", "Blocked players", "Unblock");
  await shows(page, "#message", "You can hear ~eve again");
});

test("a setting works or is not offered, and practice has buttons for all of it", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await pick(page, "Settings", "At a win");
  await shows(page, "#sheet", "At a win: continue");
  assert.equal(await page.locator("#sheet .menu .button").count(), 2);
  await press(page, "Close");
  await pick(page, "Practice");
  const edit = async (cell, label) => {
    await page.locator("#board .cell").nth(cell).tap();
    await page.locator("#sheet").waitFor();
    await pick(page, label);
    await page.locator("#sheet").waitFor({ state: "hidden" });
  };
  await shows(page, "#kind", "Practice");
  await edit(0, "Remove all tiles");
  await edit(1, "1024");
  await edit(2, "1024");
  await press(page, "Hint");
  await page.locator("#frame[data-hint]").waitFor();
  await page.keyboard.press("a");
  await shows(page, "#message", "You win: you made 2048!");
  assert.equal(await page.locator("#frame[data-hint]").count(), 0);
  await page.keyboard.press("s");
  await movesAre(page, 2);
  await press(page, "New");
  await shows(page, "#message", "Practice is over. This game is ranked.");
});

test("a game shows its rule until it has been played", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await shows(page, "#rule", "2 + 2 = 4");
  await page.keyboard.type("wasd".repeat(4));
  await shows(page, "#moves", /\d\d/);
  await pick(page, "Threes!");
  await shows(page, "#rule", "1 + 2 = 3");
  await pick(page, "2048");
  await shows(page, "#title", "2048");
  await press(page, "New");
  await press(page, "Start again");
  await movesAre(page, 0);
  assert.equal(await page.locator("#rule").isVisible(), false);
});

test("Tables opens the table of the game on the board, with the player's row", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  await pick(page, "Daily Threes!");
  await shows(page, "#kind", "Daily #");
  await page.keyboard.type("wasd");
  await shows(page, "#moves", /[2-4]/);
  await page.locator("#tables").click();
  await shows(page, "#sheet-title", "daily Threes!");
  await shows(page, "#sheet .own", await page.textContent("#me"));
});

test("a paused tab signs out, and a used link says what happened", async (t) => {
  const hall = await Hall.start(t);
  const { url, code } = await (await hall.bot("ada"))("/link");
  const page = await hall.play(PHONE, url);
  await shows(page, "#me", "ada");
  await openGame(page.context(), hall.url);
  await shows(page, "#card", "Paused");
  await pick(page, "Your account", "Sign out");
  await press(page, "Continue");
  await lacks(page, "#me", "ada");
  await shows(await hall.play(PHONE, `${hall.url}#link=${code}`), "#message", "a link works only once");
});

test("a review keeps its address, outlasts a restart and a hung request, and shares a move", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const ada = await hall.bot("ada");
  const id = await finishGame(ada);
  await ada(`/review ${id}`);
  const page = await (await hall.browser()).newPage();
  await page.clock.install();
  await page.route("**/positions?from=0*", () => {}, { times: 1 });
  await page.goto(`${hall.url}game/${id}#3`);
  await page.clock.fastForward(9000);
  await shows(page, "#place", "Move 3 of");
  await press(page, "Play");
  await shows(page, "#place", /Move [5-9] of/);
  await press(page, "Pause");
  await press(page, "Share this move");
  const [move] = /\d+/.exec(await page.textContent("#place"));
  await shows(page, ".to-copy", `game/${id}#${move}`);
  assert.equal(page.url(), `${hall.url}game/${id}#${move}`);

  await hall.stop("SIGTERM");
  await hall.launch();
  await page.evaluate(() => (location.hash = "#65"));
  await shows(page, "#place", "Move 65 of");
  await shows(page, "#risks td:last-child", /\S/);
  await page.getByRole("link", { name: "Share the result" }).click();
  await shows(page, ".to-copy", "by ~ada");
});

test("a live table keeps the focus and says when it is stale, and a watched race goes with its racer", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const [ada, ...others] = await Promise.all(["ada", "bob", "cy", "di", "ed"].map((name) => hall.bot(name)));
  await finishGame(ada);
  const context = await hall.browser();
  const [wall, watcher] = [await context.newPage(), await context.newPage()];
  await wall.goto(`${hall.url}top?bots`);
  await wall.getByRole("link", { name: "~ada" }).focus();
  await finishGame(others[0]);
  await shows(wall, "tbody", "bob");
  assert.equal(await wall.evaluate(() => document.activeElement.textContent), "~ada");

  await ada("/host 2048");
  await Promise.all(others.map((other) => other("/join ada")));
  await ada("/start");
  await watcher.goto(`${hall.url}watch/ada`);
  await until("all five racers show", async () => (await watcher.locator("#rows tr").count()) === 5);
  await shows(watcher, "#race-clock", /\d/);
  await ada("/quit");
  await shows(watcher, "#card", "Nothing to watch");
  assert.equal(await watcher.textContent("#race-clock"), "");

  await hall.stop("SIGKILL");
  await shows(wall, "main", "out of date");
  await hall.launch();
  await lacks(wall, "main", "out of date");
});

test("it can be installed, says when there is no network, and comes back by itself", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play(PHONE);
  await loneTile(page);
  await page.keyboard.press("s");
  await movesAre(page, 1);
  const board = await boardOf(page);
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  for (const { src } of JSON.parse(data).icons) {
    assert.equal((await fetch(hall.url + src)).headers.get("content-type"), "image/png");
  }
  await page.evaluate(() => navigator.serviceWorker.ready);
  await hall.stop("SIGTERM");
  await page.reload();
  await shows(page, "h1", "No connection");
  await hall.launch();
  await movesAre(page, 1);
  assert.deepEqual(await boardOf(page), board);
});

test("a page of an older release reloads itself when it reconnects, and keeps its draft", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play();
  await page.locator("#line").fill("half a sentence");
  await page.evaluate(() => (document.body.dataset.version = "older"));
  await hall.stop("SIGTERM");
  await Promise.all([page.waitForEvent("load"), hall.launch()]);
  await shows(page, "#board", /\d/);
  assert.equal(await page.inputValue("#line"), "half a sentence");
});

test("the first load is under 70 KB, in few requests", async (t) => {
  const hall = await Hall.start(t);
  const context = await hall.browser(PHONE);
  const urls = new Set();
  context.on("request", (request) => urls.add(request.url()));
  const page = await openGame(context, hall.url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  for (const link of await page.$$eval("link", (links) => links.map((it) => it.href))) {
    urls.add(link);
  }
  let bytes = 0;
  for (const url of urls) {
    const { headers } = await fetch(url, { headers: { "accept-encoding": "gzip" } });
    bytes += Number(headers.get("content-length") ?? NaN);
  }
  t.diagnostic(`${bytes} bytes in ${urls.size} requests`);
  assert.ok(bytes < 70_000 && urls.size <= 8, `${bytes} bytes in ${urls.size} requests`);
});
