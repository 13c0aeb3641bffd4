// Puzzles, the lesson and a review that is still being made.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hall, PHONE, boardOf, command, finishGame, loseByKeys, pick, press, shows, until } from "./hall.js";

const NO_LIMIT = "[limits]\ninputs_per_second = 0";

test("a puzzle is answered with a key, explained with boards, and sent to a friend", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const page = await hall.play(PHONE);
  await pick(page, "Puzzles");
  await shows(page, "#caption", "clearly best");
  const position = await boardOf(page);
  await press(page, "Share");
  await shows(page, ".to-copy", "#puzzle=");
  const friend = await hall.play(PHONE, /http\S+/.exec(await page.textContent(".to-copy"))[0]);
  await shows(friend, "#caption", "clearly best");
  assert.deepEqual(await boardOf(friend), position);
  await press(friend, "Give up");
  await shows(friend, "#sheet", "does not count");
  const [best] = (await friend.textContent("#sheet-title")).split(" ");

  await press(page, "Close");
  await page.keyboard.press(`Arrow${best}`);
  await shows(page, "#sheet-title", "Solved");
  assert.ok((await page.locator("#sheet .outcomes .board").count()) >= 2);
  await page.keyboard.press("Enter");
  await shows(page, "#caption", "clearly best");
  await shows(page, "#kind", "run 1");
  assert.notDeepEqual(await boardOf(page), position);
  await press(page, "Give up");
  await page.locator("#sheet").getByRole("button", { name: "Play on" }).click();
  await shows(page, "#kind", "Practice");
});

test("a first game that ends early offers the lesson, which outlasts a reload", async (t) => {
  const page = await (await Hall.start(t, NO_LIMIT)).play(PHONE);
  await command(page, "/play threes");
  await loseByKeys(page);
  await press(page, "Learn");
  await shows(page, "#caption", "A 1 and a 2");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#caption", "against the wall");
  await until("the tiles are back", async () => String((await boardOf(page)).slice(12)) === "1,2,0,0");
  await page.keyboard.press("ArrowLeft");
  await press(page, "Next");
  await shows(page, "#kind", "Lesson 2 of 3");
  await page.reload();
  await shows(page, "#kind", "Lesson 2 of 3");
});

test("a practice game's review opens over the board, and fills in", async (t) => {
  const page = await (await Hall.start(t, NO_LIMIT)).play(PHONE);
  await command(page, "/new 1");
  await loseByKeys(page);
  await press(page, "Review");
  await shows(page, "#sheet", "The game ended by");
  await shows(page, "#sheet", "Accuracy");
  assert.equal(await page.locator("#sheet .chart polygon").count(), 1);
});

test("a page that opens before its review is finished fills in by itself, or by a button with no script", async (t) => {
  const hall = await Hall.start(t, NO_LIMIT);
  const ada = await hall.bot("ada");
  for (const javaScriptEnabled of [true, false]) {
    await ada("/new");
    const id = await finishGame(ada);
    const page = await (await hall.browser({ javaScriptEnabled })).newPage();
    await page.goto(`${hall.url}game/${id}`);
    const finish = page.getByRole("button", { name: "Finish the review" });
    if (!javaScriptEnabled && (await finish.isVisible())) {
      await finish.click();
    }
    await shows(page, "#summary", "Accuracy");
    const { turning_point: move } = await ada(`/review ${id}`);
    await shows(page, "#verdict", move ? `Move ${move} cost you most` : /^$/);
    assert.equal(await page.locator("#summary .chart polygon").count(), 1);
  }
});
