// What the browser tests share: the tester, a scratch folder, and pages that are watched for faults.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

const TESTER = resolve(
  process.env.TESTER ?? join(import.meta.dirname, "../../../target/release/pseudotonga-tester"),
);

/** Where `scripts/site` has written the site. */
const SITE = resolve(process.env.SITE ?? join(import.meta.dirname, "../../../target/site/public"));

// The tester then asks its bots for the thoughts that the plots show.
delete process.env.RUST_LOG;

export const HOSTILE = "</script><b>";

const folder = mkdtempSync(join(tmpdir(), "pseudotonga-pages-"));
/** The first opens no windows, and so takes half the time. */
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const browser = await chromium.launch({ executablePath: findBrowser("CHROMIUM", CHROMIUMS) });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

/**
 * @param {string} variable
 * @param {string[]} names
 */
export function findBrowser(variable, names) {
  const places = (process.env.PATH ?? "").split(delimiter);
  const found =
    process.env[variable] ??
    names.flatMap((name) => places.map((place) => join(place, name))).find(existsSync);
  assert.ok(found, `install ${names[0]}, or set ${variable} to its path`);
  return found;
}

/**
 * Runs the tester in the scratch folder, and returns its standard output.
 * @param {string[]} args
 */
export const tester = (...args) =>
  execFileSync(TESTER, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

/** @param {string} name */
export const scratch = (name) => join(folder, name);

/** @param {string} name */
export const read = (name) => readFileSync(scratch(name), "utf8");

/**
 * @param {string} name
 * @returns {any[]}
 */
export const readRecords = (name) =>
  read(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * Writes the page of some records, and returns its address. A string is written as it stands.
 * @param {(object | string)[]} records
 * @param {string[]} options
 */
export function pageOf(records, ...options) {
  const lines = records.map((record) =>
    typeof record === "string" ? record : JSON.stringify(record),
  );
  writeFileSync(scratch("games.jsonl"), `${lines.join("\n")}\n`);
  tester("view", "games.jsonl", "-o", "games.html", ...options);
  return pathToFileURL(scratch("games.html")).href;
}

/**
 * A page that outlived its server would log its failed requests.
 * @param {TestContext} test
 * @param {() => void} stop
 */
function afterThePages(test, stop) {
  test.after(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    stop();
  });
}

/**
 * Starts `play` for the length of a test at most.
 * @param {TestContext} test
 * @param {string[]} options
 */
export async function startTester(test, ...options) {
  const port = options.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(TESTER, ["play", "--seed", "1", ...port, ...options], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(server, "exit");
  afterThePages(test, () => server.kill());
  const [greeting] = await Promise.race([once(server.stdout, "data"), exit]);
  const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(greeting));
  assert.ok(address, `play gave no address: ${greeting}`);
  return { address: address[0], stop: () => server.kill() && exit };
}

/** @type {(test: TestContext, ...options: string[]) => Promise<string>} The address of a new `play`. */
export const serve = async (test, ...options) => (await startTester(test, ...options)).address;

/**
 * Serves the static site below a path, as a plain host would, and returns its address.
 * @param {TestContext} test
 * @param {Record<string, string | undefined>} files that join or replace the site's
 */
export async function host(test, files = {}) {
  /** @type {Record<string, Buffer | string | undefined>} */
  const served = { "": siteFile("index.html"), "engine.wasm": siteFile("engine.wasm"), ...files };
  const server = createServer((request, response) => {
    const name = (request.url ?? "").replace("/some/path/", "");
    const type = name.endsWith(".wasm") ? "application/octet-stream" : "text/html";
    response.writeHead(served[name] === undefined ? 404 : 200, { "Content-Type": type });
    response.end(served[name]);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterThePages(test, () => server.close().closeAllConnections());
  const { port } = /** @type {AddressInfo} */ (server.address());
  return { address: `http://127.0.0.1:${port}/some/path/`, server, port };
}

/** @param {string} name */
export const siteFile = (name) => readFileSync(join(SITE, name));

/** @type {Record<string, (test: TestContext) => Promise<string>>} Each gives its page's address. */
export const BACK_ENDS = { tester: serve, site: async (test) => (await host(test)).address };

/**
 * Opens a page. The test fails if it logs an error or asks for anything outside itself.
 * @param {TestContext} test
 * @param {string} address
 * @param {BrowserContextOptions & { refusals?: boolean }} options `refusals` lets requests fail
 */
export async function open(test, address, { refusals = false, ...options } = {}) {
  const context = await browser.newContext({
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  const own = [address.split("#")[0], "data:", "blob:"];
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("console", (message) => {
    const isExpected = refusals && message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isExpected) faults.push(message.text());
  });
  context.on(
    "request",
    (request) => own.some((start) => request.url().startsWith(start)) || faults.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/**
 * Black's points and White's, as the page shows them.
 * @param {Page} page
 */
export async function shownPoints(page) {
  const texts = await page.locator(".points:visible").allTextContents();
  return texts.map((text) => Number(text.replaceAll(",", "")));
}

/**
 * The points of Black and White, by merging labels: a method that the page does not use.
 * @param {number[][]} stones rows and columns, in the order of play
 */
export function pointsOf(stones) {
  let labels = [...stones.keys()];
  for (const [index, [row, col]] of stones.entries()) {
    for (let other = index % 2; other < index; other += 2) {
      if (Math.abs(stones[other][0] - row) + Math.abs(stones[other][1] - col) !== 1) continue;
      const merged = labels[other];
      labels = labels.map((label) => (label === merged ? index : label));
    }
  }
  const points = [0, 0];
  labels.forEach(
    (label, index) => (points[index % 2] += labels.filter((other) => other === label).length),
  );
  return points;
}

/**
 * Whether the page is wider than its window.
 * @param {Page} page
 */
export const overflows = (page) =>
  page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
export const SIDEWAYS = { viewport: { width: 740, height: 360 }, hasTouch: true };

/**
 * Presses a button of the dialog that is open, and returns what the dialog said.
 * @param {Page} page
 * @param {string} label
 */
export async function answer(page, label) {
  const question = await page.innerText("dialog");
  await page.click(`dialog button:text-is("${label}")`);
  await page.waitForSelector("dialog", { state: "detached" });
  return question;
}

/**
 * What a copy button puts on the clipboard.
 * @param {Page} page
 * @param {string} what
 */
export async function copy(page, what) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.click(`#copy-${what}`);
  await page.waitForSelector(`#copy-${what}.done`);
  return page.evaluate(() => navigator.clipboard.readText());
}
