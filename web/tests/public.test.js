// The pages on the open internet: HTTPS, cookies, proxies and limits.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { command, Hall, openGame, PHONE, pick, shows, tool, until } from "./hall.js";

async function move(page) {
  await page.keyboard.type("wasd");
  await shows(page, "#moves", /[2-4]/);
}

/** Starts Pebble, a certificate authority for tests, and its DNS server, on a loopback address of their own. */
async function startAuthority(hall, host) {
  const env = { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" };
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=pebble -keyout key.pem -out cert.pem
    -addext subjectAltName=IP:${host} -addext basicConstraints=CA:FALSE`;
  execFileSync(tool("openssl"), request.split(/\s+/), { cwd: hall.folder, stdio: "ignore" });
  const pebble = { listenAddress: `${host}:14000`, certificate: "cert.pem", privateKey: "key.pem", tlsPort: 5001 };
  await writeFile(join(hall.folder, "pebble.json"), JSON.stringify({ pebble }));
  const dns = `-dns01=${host}:8053 -management=${host}:8055 -defaultIPv4=${host} -defaultIPv6= -http01= -https01= -tlsalpn01=`;
  for (const [program, flags, sign] of [
    ["pebble-challtestsrv", dns, "Starting"],
    ["pebble", `-config=pebble.json -dnsserver=${host}:8053`, "Listening on"],
  ]) {
    const child = spawn(tool(program), flags.split(" "), { cwd: hall.folder, env });
    hall.atEnd(() => child.kill("SIGKILL"));
    let log = "";
    child.stdout.on("data", (text) => (log += text));
    await until(`${program} runs`, () => log.includes(sign));
  }
}

test("a browser plays over HTTPS with a certificate from an authority, and is remembered after a restart", async (t) => {
  const host = `127.${randomInt(1, 255)}.${randomInt(256)}.1`;
  const hall = await Hall.start(t, `acme_directory = "https://${host}:14000/dir"`);
  await hall.stop("SIGTERM");
  await startAuthority(hall, host);
  const options = { web: `${host}:5001`, env: { TILEHALL_DOMAIN: "hall.test", SSL_CERT_FILE: "cert.pem" } };
  await hall.launch(options);
  await until("it has a certificate", () => hall.log.includes("serving a new certificate"));

  const context = await hall.browser(PHONE);
  const page = await context.newPage();
  const response = await page.goto(`https://${host}:5001/`);
  assert.match((await response.securityDetails()).issuer, /Pebble/);
  await page.locator("#board .tile").first().waitFor();
  await move(page);
  const [before] = await context.cookies();
  await command(page, "/register ada ada-secret");
  await until("the cookie is replaced", async () => (await context.cookies())[0].value !== before.value);
  assert.deepEqual([before.name, before.secure], ["__Host-tilehall", true]);

  await hall.stop("SIGTERM");
  await page.locator("#offline").waitFor();
  await hall.launch(options);
  await page.locator("#offline").waitFor({ state: "hidden" });
  await page.reload();
  await shows(page, "#me", /^ada$/);
});

test("a sign-in holds even if the new cookie cannot be fetched before a reload", async (t) => {
  const hall = await Hall.start(t);
  await (
    await hall.bot("bob")
  )("/register bob bob-secret");
  const page = await hall.play();
  await page.route("**/cookie", (route) => route.abort());
  await command(page, "/login bob bob-secret");
  await shows(page, "#me", /^bob$/);
  await page.unroute("**/cookie");
  await page.reload();
  await shows(page, "#me", /^bob$/);
});

test("on plain HTTP from another machine, the server makes the password", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay({ "X-Forwarded-For": "192.0.2.1" });
  const page = await hall.play(PHONE, relay.url);
  await pick(page, "Your account", "Register");
  assert.equal(await page.locator("#sheet [open] [type=password]").count(), 0);
  await page.locator("#sheet [open] input").fill("ada");
  await page.keyboard.press("Enter");
  await shows(page, "#question-text", "Your password will be");
  const [password] = /(\w{5}-){3}\w{5}/.exec(await page.textContent("#question-text"));
  await page.locator("#question-input").fill(password);
  await page.keyboard.press("Enter");
  await shows(page, "#message", "You are ada, registered");
  assert.equal((await (await hall.bot("bot"))(`/login ada ${password}`)).name, "ada");
});

test("a browser that blocks cookies is told so, and its guest outlasts a dropped connection", async (t) => {
  const hall = await Hall.start(t);
  const relay = await hall.relay({ Cookie: null });
  const page = await hall.play(PHONE, relay.url);
  await shows(page, "#message", /blocks cookies.*(\w{4}-){3}\w{4}/);
  await move(page);
  const name = await page.textContent("#me");

  relay.cut();
  await shows(page, "#message", `You are ~${name}`);
});

test("a page says why its socket is refused, and plays once that has passed", async (t) => {
  const hall = await Hall.start(t, "[limits]\nconnections_per_address = 2\nexempt = []");
  const [first] = [await hall.bot("ada"), await hall.bot("bob")];
  const second = await (await hall.browser(PHONE)).newPage();
  await second.goto(hall.url);
  await shows(second, "#offline", "too many connections from your address");
  await first("/quit");
  await second.locator("#board .tile").first().waitFor();

  const hidesHost = await hall.relay({ Host: `127.0.0.1:${hall.webPort}` });
  await second.goto(hidesHost.url);
  await shows(second, "#offline", "set web_url");
  assert.match(hall.log, /proxy_set_header Host/);
});

test("a page whose styles are refused fetches them again, and one whose script is refused says so", async (t) => {
  const hall = await Hall.start(t);
  const page = await (await hall.browser({ ...PHONE, serviceWorkers: "block" })).newPage();
  const refuse = (route) => route.fulfill({ status: 429, body: "Refused" });
  await page.route("**/style.css", refuse, { times: 2 });
  await page.goto(hall.url);
  await until("the board is styled", () => page.$eval("#board", (it) => getComputedStyle(it).display === "flex"));
  await page.route("**/play.js", refuse);
  await page.reload();
  await page.unroute("**/play.js");
  await page.getByRole("link", { name: "Try again" }).click();
  await page.locator("#board .tile").first().waitFor();
});

test("as many pupils as an address may have open the page together, and all play", async (t) => {
  const hall = await Hall.start(t, "[limits]\nconnections_per_address = 5\nexempt = []");
  const browsers = await Promise.all(Array.from({ length: 5 }, () => hall.browser(PHONE)));
  const refused = [];
  for (const browser of browsers) {
    browser.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
  }
  await Promise.all(browsers.map((browser) => openGame(browser, hall.url)));
  assert.deepEqual(refused, []);
});
