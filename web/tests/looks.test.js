// Every page on a phone and a desktop, light and dark. With PICTURES set to a folder, each is saved there.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { DESKTOP, Hall, PHONE, command, finishGame, loneTile, loseByKeys, openGame, press, shows } from "./hall.js";

const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 360 } };

async function check(page, name) {
  if (process.env.PICTURES) {
    await page.screenshot({ path: join(process.env.PICTURES, `${name}.png`), fullPage: true, animations: "disabled" });
  }
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((it) => it.finished)));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
  assert.deepEqual(found, [], name);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
}

for (const [device, options] of Object.entries({ phone: PHONE, sideways: SIDEWAYS, desktop: DESKTOP })) {
  for (const colorScheme of device === "sideways" ? ["light"] : ["light", "dark"]) {
    test(`every page passes axe, fits and asks no other host: ${device}, ${colorScheme}`, async (t) => {
      const hall = await Hall.start(t, "[limits]\ninputs_per_second = 0\n[race]\ncountdown_seconds = 0");
      const names = ["ada", "a-very-long-name", "ivo", "jun"];
      const bots = await Promise.all(names.map((name) => hall.bot(name)));
      let id;
      for (const bot of [...bots, ...Array(4).fill(bots[0])]) {
        await bot("/new");
        id = await finishGame(bot);
      }
      await bots[0](`/review ${id}`);
      const context = await hall.browser({ ...options, colorScheme });
      context.on("request", (request) => request.url().startsWith(hall.url) || hall.faults.push(request.url()));
      const page = await openGame(context, hall.url);
      const look = (name) => check(page, `${device}-${colorScheme}-${name}`);
      const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(/\d+/.exec(background)) < 128, colorScheme === "dark");

      await bots[2]("/shout Anyone for a race at three?");
      await page.keyboard.type("asdsasdsasdw".repeat(5));
      await look("game");
      await loseByKeys(page);
      await look("over");
      for (const button of ["Menu", "Race"]) {
        await press(page, button);
        await look(button.toLowerCase());
        await page.keyboard.press("Escape");
      }
      await command(page, "/play threes");
      await shows(page, "#title", "Threes!");
      await page.keyboard.type("asdsasdsasdw");
      await page.keyboard.press("/");
      await look("threes");
      await page.keyboard.press("Escape");
      await bots[0]("/host 2048");
      await Promise.all(bots.slice(1).map((bot) => bot("/join ada")));
      await command(page, "/join ada");
      await shows(page, "#card", "ada hosts");
      await look("lobby");
      await bots[0]("/start");
      await shows(page, "#message", "Go!");
      await Promise.all(bots.map((bot, index) => bot("wasd".repeat(5 + index))));
      await page.keyboard.type("asdsasdsasdw");
      await shows(page, "#rivals", "8");
      await look("racing");

      const pages = {
        watch: "watch/ada",
        top: "top?bots",
        player: "player/ada",
        replay: `game/${id}`,
        missing: "game/999",
      };
      for (const [name, path] of Object.entries(pages)) {
        await page.goto(hall.url + path);
        await shows(page, "h1", name === "watch" ? "Watching ~ada" : /./);
        await look(name);
      }
    });
  }
}

test("a screen reader finds a grid and hears each move, and reduced motion stills the tiles", async (t) => {
  const page = await (await Hall.start(t)).play({ reducedMotion: "reduce" });
  await loneTile(page);
  await page.evaluate(() => addEventListener("keydown", () => (window.moving = document.getAnimations().length)));
  await page.keyboard.press("d");
  await shows(page, "[aria-live]", /Moved right.*new [24] at row \d column \d/);
  assert.equal(await page.evaluate(() => window.moving), 0);
  assert.equal(await page.getByRole("row").nth(1).getByRole("gridcell").nth(3).textContent(), "512");
});
