// A contest from its form to its wall, with a newcomer who comes by its link.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Hall, PHONE, command, loseByKeys, pick, press, shows, submit } from "./hall.js";

test("an organiser opens a private contest, and a guest gets from its link to its wall", async (t) => {
  const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0");
  const organiser = await hall.play();
  await command(organiser, "/register tea tea-secret");
  await pick(organiser, "Contests", "Open a contest");
  await organiser.getByLabel("Open to").selectOption("private");
  await submit(organiser, { Name: "office", "Games each (5)": "1" });
  await shows(organiser, ".to-copy", "contest/office#");
  const [link] = /http\S+/.exec(await organiser.textContent(".to-copy"));
  const wall = await (await hall.browser()).newPage();
  await wall.goto(`${hall.url}contest/office`);
  await shows(wall, ".wall", "Nobody has entered");

  const page = await (await hall.browser(PHONE)).newPage();
  await page.goto(link);
  await page.locator("#enter").click();
  await shows(page, "#sheet-title", "need an account");
  await pick(page, "Register");
  await submit(page, { Name: "ada", Password: "ada-secret", "Repeat the password": "ada-secret" });
  await shows(page, "#kind", "game 1 of 1");
  await loseByKeys(page);
  await shows(page, "#card", "last game");
  const score = await page.textContent("#score");
  await press(page, "Standings");
  await shows(page, "#sheet .own", score);

  await shows(wall, ".wall tbody", score);
  await wall.getByRole("link", { name: "ada" }).click();
  await wall.getByRole("link", { name: "2048 contest 1" }).click();
  assert.match(await wall.textContent("h1"), new RegExp(`ada scored ${score}`));
});
