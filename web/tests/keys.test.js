// No key that was meant for something else makes a move, and nothing that was typed is thrown away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, loneTile, loseByKeys, movesAre, pick, press, shows, until } from "./hall.js";

const draftIs = (page, text) => until(`the draft is ${text}`, async () => (await page.inputValue("#line")) === text);

test("the cursor stays in the line after Send, and after a tell", async (t) => {
  const hall = await Hall.start(t);
  await hall.bot("bob");
  const page = await hall.play();
  await command(page, "/tell bob hello");
  await page.keyboard.type("was that sad");
  await press(page, "Send");
  await shows(page, "#message", /was that sad|after your first move/);
  await page.locator("#line").fill("");
  await page.locator("#lines").click();
  await page.keyboard.type("and so on");
  await draftIs(page, "and so on");
  await movesAre(page, 0);
});

test("a shortcut never moves, wherever the keyboard has it, and HJKL go by letter", async (t) => {
  const page = await (await Hall.start(t)).play();
  await loneTile(page);
  const devtools = await page.context().newCDPSession(page);
  const send = (code, key) => devtools.send("Input.dispatchKeyEvent", { type: "keyDown", code, key });
  await send("KeyW", "v");
  await send("KeyK", "t");
  await shows(page, "#sheet", "Top of 2048");
  await press(page, "Close");
  await send("KeyP", "l");
  await movesAre(page, 1);
  assert.equal((await boardOf(page))[7], 512);
});

test("the start of a race brings the board forward, and keeps a draft and a form", async (t) => {
  const hall = await Hall.start(t, "[race]\ncountdown_seconds = 0");
  const host = await hall.bot("hana");
  await host("/host 2048");
  const [talker, filler] = [await hall.play(PHONE), await hall.play(PHONE)];
  for (const page of [talker, filler]) {
    await command(page, "/join hana");
  }
  await pick(filler, "Your account", "Choose a name");
  await filler.locator("#sheet [open] input").fill("fil");
  await talker.clock.install();
  await talker.clock.pauseAt(Date.now() + 60_000);
  await press(talker, "Talk");
  await talker.keyboard.type("gl ");
  await host("/start");
  await talker.locator("#talk").waitFor({ state: "hidden" });
  await talker.keyboard.type("wasd");
  await draftIs(talker, "gl wasd");
  await movesAre(talker, 0);
  // So many of these letters in a row are play.
  await talker.keyboard.type("asd");
  await draftIs(talker, "gl ");
  await shows(talker, "#moves", /[1-3]/);

  await filler.locator("#sheet").waitFor({ state: "hidden" });
  await pick(filler, "Your account");
  assert.equal(await filler.locator("#sheet [open] input").inputValue(), "fil");
});

test("a line that is refused, or cannot be sent, stays", async (t) => {
  const hall = await Hall.start(t);
  const page = await hall.play();
  const long = "long ".repeat(44).concat("one");
  await command(page, long);
  await draftIs(page, long);
  await hall.stop("SIGKILL");
  await page.locator("#offline").waitFor();
  await command(page, "hello");
  await shows(page, "#message", "no connection");
  await draftIs(page, "hello");
});

test("only a press that began outside closes the sheet, and Back closes it too", async (t) => {
  const hall = await Hall.start(t);
  const page = await (await hall.browser()).newPage();
  await page.goto(`${hall.url}top`);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await shows(page, "#board", /\d/);
  await pick(page, "Your account", "Register");
  const name = page.locator("#sheet [open]").getByLabel("Name");
  await name.fill("ada");
  await name.hover();
  await page.mouse.down();
  await page.mouse.move(5, 5);
  await page.mouse.up();
  assert.equal(await name.inputValue(), "ada");
  await page.mouse.click(5, 5);
  await page.locator("#sheet").waitFor({ state: "hidden" });

  await page.locator("#tables").click();
  await shows(page, "#sheet", "Top of");
  await page.evaluate(() => history.back());
  await page.locator("#sheet").waitFor({ state: "hidden" });
  assert.equal(page.url(), hall.url);
  await press(page, "Menu");
  await press(page, "Close");
  await page.evaluate(() => history.back());
  await page.waitForURL(`${hall.url}top`);
});

test("in a race, a name opens over the game, and a link that leaves it asks first", async (t) => {
  const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0");
  await hall.bot("bob");
  const page = await hall.play();
  await loseByKeys(page);
  await command(page, "/race solver easy");
  await shows(page, "#rivals", "solver");
  await page.locator("#online").click();
  await page.getByRole("link", { name: "~bob" }).click();
  await shows(page, "#sheet-title", "~bob, a guest");
  await press(page, "Close");
  await pick(page, "Review the last");
  await shows(page, "#question", "The race goes on without you");
  await page.evaluate(() => history.back());
  await page.locator("#question").waitFor({ state: "hidden" });
  await press(page, "Close");
  await page.evaluate(() => history.back());
  await shows(page, "#question[open]", "The race goes on without you");
  await press(page, "Cancel");
  assert.equal(page.url(), hall.url);
});

test("Esc takes the card off the last board, and its actions stay at hand", async (t) => {
  const page = await (await Hall.start(t, "[limits]\ninputs_per_second = 0")).play();
  await page.evaluate(() =>
    new MutationObserver(() => (window.confetti ||= !!document.querySelector(".confetti"))).observe(document.body, {
      childList: true,
      subtree: true,
    }),
  );
  await loseByKeys(page);
  await shows(page, "#card", "rank 1 today, a new best");
  assert.equal(await page.evaluate(() => window.confetti), true);
  await page.keyboard.press("Escape");
  await page.locator("#card").waitFor({ state: "hidden" });
  await press(page, "New game");
  await movesAre(page, 0);
});

test("a command never joins a draft, and words after a hasty c make no move", async (t) => {
  const page = await (await Hall.start(t)).play();
  await page.locator("#line").fill("gl");
  await page.keyboard.press("Escape");
  await page.keyboard.type("/register ada ada-secret\n");
  await shows(page, "#me", /^ada$/);
  await draftIs(page, "gl");

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.keyboard.type("xcgood game, sad end");
  await shows(page, "#message", "That looks like words");
  await page.locator("#line").fill("/board");
  await page.keyboard.press("Enter");
  await draftIs(page, "");
  await movesAre(page, 0);
});

test("a table that comes late does not open over a race", async (t) => {
  const hall = await Hall.start(t, "[race]\ncountdown_seconds = 0");
  const page = await hall.play({ serviceWorkers: "block" });
  const held = new Promise((resolve) => page.route("**/top?*", resolve));
  await page.locator("#tables").click();
  await command(page, "/race solver easy");
  await shows(page, "#message", "Go!");
  await Promise.all([page.waitForEvent("requestfinished"), (await held).continue()]);
  await command(page, "/whoami");
  await shows(page, "#message", "You are");
  assert.equal(await page.locator("#sheet").isVisible(), false);
});
