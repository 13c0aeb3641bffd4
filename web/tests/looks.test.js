// Every page and sheet at four sizes, in a full hall, with the longest names and large scores.
// With PICTURES set to a folder, each is saved there, light and dark.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, Hall, PHONE, command, finishGame, loneTile, loseByKeys } from "./hall.js";
import { openGame, pick, press, shows } from "./hall.js";
import { layoutFaults } from "./layout.js";

const DEVICES = {
  phone: { options: PHONE, sizes: ["320x568", "915x356", "390x720"] },
  desktop: { options: DESKTOP, sizes: ["1280x800"] },
};
const LONGEST = "W".repeat(16);
const MY_NAME = `${"W".repeat(15)}M`;
const NAMES = ["ada", "ivo", "jun", "margaret", "okonkwo", "pia"];

/** Returns a function that checks the page as it is now, and the list of what it has found. */
function inspector(page, { options, sizes }) {
  const faults = [];
  let count = 0;
  const settle = () =>
    page.evaluate(async () => {
      document.getAnimations().forEach((it) => it.finish());
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    });
  const look = async (name) => {
    const number = String((count += 1)).padStart(2, "0");
    for (const size of sizes) {
      const [width, height] = size.split("x").map(Number);
      await page.setViewportSize({ width, height });
      await settle();
      faults.push(...(await page.evaluate(layoutFaults, options.hasTouch)).map((it) => `${name}, ${size}: ${it}`));
      for (const colorScheme of process.env.PICTURES ? ["light", "dark"] : []) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(process.env.PICTURES, `${size}-${colorScheme}-${number}-${name}.png`) });
      }
    }
    await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
    for (const [colorScheme, rules] of Object.entries({ dark: { runOnly: "color-contrast" }, light: {} })) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate((rules) => window.axe.run(rules), rules);
      faults.push(...violations.map(({ id, nodes }) => `${name}, ${colorScheme}: ${id} at ${nodes[0].target}`));
    }
  };
  return { look, faults };
}

/** Sixty players who have each finished a game. The first has a history, and a large score on 10x10. */
async function fill(hall) {
  const names = Array.from({ length: 60 }, (_, index) => (index ? `${NAMES[index % 6]}${index}` : LONGEST));
  const people = await Promise.all(names.map((name) => hall.person(name)));
  await Promise.all(people.map(finishGame));
  await Promise.all(
    people.map(async (person, index) => (await person("/new"), person("wasd".repeat(index % 20 || 1)))),
  );
  const [first] = people;
  for (let count = 0; count < 6; count += 1) {
    await first("/new");
    await finishGame(first);
  }
  await first("/play threes");
  const id = await finishGame(first);
  await first(`/review ${id}`);
  await first("/play 2048 10");
  while ((await first("wasd".repeat(200))).score < 100_000) {
    // On to six digits.
  }
  return { people, id };
}

/** Replies come in order, so after the command's no move is still on its way to be animated. */
async function play(page, keys) {
  await page.keyboard.type(keys);
  await command(page, "/board");
}

async function visitGames(page, look) {
  await look("first-visit");
  await command(page, `/name ${MY_NAME}`);
  await play(page, "asdsasdsasdw".repeat(4));
  await look("game");
  await loseByKeys(page);
  await look("over");
  await press(page, "Share");
  await shows(page, ".to-copy", "points");
  await look("share");
  await press(page, "Close");
  await pick(page, "Threes!");
  await shows(page, "#title", "Threes!");
  await look("threes-rule");
  await loseByKeys(page);
  await look("threes-over");
  await command(page, "/new 1");
  await command(page, "/setup 6144,3072,3072,1536/768,384,192,96/1,2,0,0/0,0,0,0");
  await press(page, "Hint");
  await shows(page, "#message", "Hint:");
  await look("practice");
  await page.locator("#board .cell").last().click();
  await shows(page, "#sheet", "Add a tile");
  await look("edit");
  await press(page, "Close");
  await command(page, "/play 2048 10");
  await command(page, "/new 1");
  await command(page, "/clear");
  for (const tile of ["1048576 1 1", "1048576 1 2", "16384 5 5", "1024 6 6"]) {
    await command(page, `/place ${tile}`);
  }
  await page.keyboard.press("a");
  await shows(page, "#card", "You win!");
  await look("win");
  await press(page, "Keep going");
  await page.locator("#card").waitFor({ state: "hidden" });
  await look("10x10");
  await pick(page, "Duo");
  await shows(page, "#title", "Duo");
  await page.keyboard.type("wasd");
  await press(page, "New");
  await shows(page, "#question", "Give up");
  await look("question");
  await press(page, "Cancel");
}

async function visitStudies(page, look) {
  await command(page, "/learn 2048");
  for (let count = 0; count < 5; count += 1) {
    await command(page, "/continue");
  }
  await shows(page, "#caption", "Make 256");
  await look("lesson");
  await pick(page, "Puzzles");
  await shows(page, "#caption", "clearly best");
  await look("puzzle");
  await press(page, "Give up");
  await shows(page, "#sheet", "Your run");
  await look("verdict");
  await press(page, "Close");
  await look("answered");
  await press(page, "Leave");
}

async function visitContests(page, look, [organiser, ...others]) {
  await organiser(`/register ${LONGEST} a-secret`);
  await organiser(`/contest new ${"W".repeat(32)} 2048 games 1000`);
  await organiser("/contest new office games 2");
  for (const [index, other] of [organiser, ...others.slice(50, 55)].entries()) {
    await other(`/register ${NAMES[index]}-${index} a-secret`);
    await other("/contest play office");
    await finishGame(other);
    await other("/leave");
  }
  await pick(page, "Contests", "Open a contest");
  await look("contests");
  await page.locator("#sheet").getByRole("button", { name: "office" }).click();
  await shows(page, "#sheet", "Played");
  await look("standings");
  await press(page, "Close");
}

async function visitSheets(page, look) {
  await press(page, "Menu");
  await shows(page, "#sheet", "Daily");
  await look("menu");
  for (const [labels, text] of [
    [["How to play"], "black"],
    [["Board sizes"], "10x10"],
    [["Race", "Host"], "First to tile"],
    [["Online now"], "best games first"],
    [["Games"], "Games of"],
    [["Statistics"], "played"],
    [["Your account", "Register"], "Repeat the password"],
    [["Your account", "Play elsewhere"], "works once"],
    [["Settings"], "Chat: on"],
  ]) {
    await pick(page, ...labels);
    await shows(page, "#sheet", text);
    await look(labels.at(-1).toLowerCase().replaceAll(" ", "-"));
    await press(page, "Close");
  }
  await pick(page, "2048");
  await shows(page, "#title", "2048");
  await page.locator("#tables").click();
  await shows(page, "#sheet .own", MY_NAME);
  await look("tables");
  await page.locator("#sheet").getByRole("link", { name: LONGEST }).click();
  await pick(page, "Report");
  await look("player");
  await pick(page, "Statistics");
  await shows(page, "#sheet", "games average");
  await look("history");
  await press(page, "Close");
}

async function visitRace(page, look, [host, ...others]) {
  await host("/host 2048");
  await Promise.all(others.slice(0, 7).map((other) => other(`/join ${LONGEST}`)));
  await others[8]("/shout Anyone for a race at three? ".concat("I have all afternoon. ".repeat(7)));
  await host(`/tell ${MY_NAME} Come and join us`);
  await page.locator("#lines p", { hasText: "join us" }).waitFor({ state: "attached" });
  await look("message");
  await page.keyboard.press("/");
  await look("talk");
  await command(page, `/join ${LONGEST}`);
  await shows(page, "#card", "hosts");
  await look("lobby");
  await host("/start");
  await shows(page, "#message", "Go!");
  await Promise.all([host, ...others.slice(0, 7)].map((it, index) => it("wasd".repeat(5 + index))));
  await play(page, "asdsasdsasdw");
  await shows(page, "#rivals", "8");
  await look("racing");
}

for (const [name, device] of Object.entries(DEVICES)) {
  test(`every page and sheet fits, passes axe and asks no other host: ${name}`, async (t) => {
    const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0\nseconds = 900");
    const { people, id } = await fill(hall);
    const context = await hall.browser(device.options);
    context.on("request", (request) => request.url().startsWith(hall.url) || hall.faults.push(request.url()));
    const page = await openGame(context, hall.url);
    const { look, faults } = inspector(page, device);

    await visitGames(page, look);
    await visitStudies(page, look);
    await visitSheets(page, look);
    await visitContests(page, look, people);
    await visitRace(page, look, people);
    const watcher = await context.newPage();
    const watching = inspector(watcher, device);
    await watcher.goto(`${hall.url}watch/${LONGEST}`);
    await shows(watcher, "#kind", "Watching");
    await watching.look("watch");
    await page.bringToFront();
    await loseByKeys(page);
    await Promise.all(people.slice(0, 8).map((person) => person("wasd".repeat(250))));
    await shows(page, "#card", "Points");
    await look("race-result");
    await (await openGame(context, hall.url)).close();
    await shows(page, "#card", "Paused");
    await look("paused");

    const pages = {
      top: "top?2048&10",
      profile: `player/${LONGEST}`,
      replay: `game/${id}`,
      missing: "game/9999",
      wall: "contest/office",
    };
    for (const [name, path] of Object.entries(pages)) {
      await page.goto(hall.url + path);
      await look(name);
    }
    await page.goto(`${hall.url}game/${id}`);
    await page.locator(".mistakes").scrollIntoViewIfNeeded();
    await look("mistakes");
    assert.deepEqual([...faults, ...watching.faults], []);
  });
}

test("the board is as large as fits, upright, on its side and on a wall", async (t) => {
  const page = await (await Hall.start(t)).play(PHONE);
  for (const [width, height] of [
    [320, 568],
    [390, 720],
    [915, 356],
    [892, 330],
    [1280, 800],
    [3840, 2160],
  ]) {
    await page.setViewportSize({ width, height });
    const board = await page.locator("#board").boundingBox();
    assert.ok(board.width > 0.94 * Math.min(width, height), `${board.width} px at ${width}x${height}`);
  }
});

test("a screen reader finds a grid and hears each move, and reduced motion stills the tiles", async (t) => {
  const page = await (await Hall.start(t)).play({ reducedMotion: "reduce" });
  await loneTile(page);
  await page.evaluate(() => addEventListener("keydown", () => (window.moving = document.getAnimations().length)));
  await page.keyboard.press("d");
  await shows(page, "[aria-live]", /Moved right.*new [24] at row \d column \d/);
  assert.equal(await page.evaluate(() => window.moving), 0);
  assert.equal(await page.locator("#board").getByRole("row").nth(1).getByRole("gridcell").nth(3).textContent(), "512");
});
