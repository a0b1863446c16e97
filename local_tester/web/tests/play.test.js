// Playing a bot.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  HOSTILE,
  PHONE,
  open,
  overflows,
  pointsOf,
  readRecords,
  scratch,
  serve,
  shownPoints,
  tester,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

/** @param {Page} page */
const idle = (page) => page.waitForSelector('#table[aria-busy="false"]');

/** @param {Page} page */
const stones = (page) => page.locator("#cells button:not(.empty)").count();

/**
 * @param {Page} page
 * @param {string} selector
 */
async function click(page, selector) {
  await page.click(selector);
  await idle(page);
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices
 */
async function start(page, choices) {
  await idle(page);
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  await click(page, "#new-game");
}

test("a 6×6 game is played to its end by clicking, and saved as a record", async (t) => {
  const page = await open(t, await serve(t));
  await start(page, { size: "6", side: "1", opponent: "bot", strength: "Steady" });
  for (let turn = 0; turn < 18; turn++) {
    assert.equal(await stones(page), 2 * turn + 1);
    await click(page, "#cells .empty");
  }
  const [black, white] = await shownPoints(page);
  const verdict = `You ${white > black ? "win" : "lose"} by ${Math.abs(white - black)} points.`;
  assert.equal(await page.textContent("#status"), white === black ? "A draw." : verdict);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  await download.saveAs(scratch("saved.jsonl"));
  assert.deepEqual(pointsOf(readRecords("saved.jsonl")[0].moves), [black, white]);
  const { margin } = JSON.parse(tester("report", "saved.jsonl", "--json")).overall;
  assert.equal(Math.round(margin * 18 ** 2), white - black);
});

test("undo takes back a move and its answer, and the game goes on", async (t) => {
  const page = await open(t, await serve(t));
  await idle(page);
  assert.ok(await page.isDisabled("#undo"));
  await click(page, "#cells .empty");
  const before = await page.locator("#cells").ariaSnapshot();
  await click(page, "#cells .empty");
  assert.equal(await stones(page), 4);
  await click(page, "#undo");
  assert.equal(await page.locator("#cells").ariaSnapshot(), before);
  await click(page, "#cells .empty >> nth=-1");
  await page.reload();
  await idle(page);
  assert.equal(await stones(page), 4);
});

test("the keyboard plays, and takes a hint", async (t) => {
  const page = await open(t, await serve(t));
  await start(page, { size: "6", opponent: "mirror" });
  for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
  await idle(page);
  assert.equal(await page.textContent("#status"), "White played 4,3. Your move.");
  await page.keyboard.press("h");
  const advice = Number(await page.getAttribute(".advice", "data-cell"));
  await idle(page);
  await page.keyboard.press("Enter");
  await idle(page);
  assert.match(
    (await page.locator("#cells button").nth(advice).getAttribute("aria-label")) ?? "",
    /Black/,
  );
});

test("touch plays on a phone, where a taken cell changes nothing", async (t) => {
  const page = await open(t, await serve(t), PHONE);
  await start(page, { size: "16", opponent: "random" });
  assert.equal(await page.evaluate(() => scrollY), 0);
  for (let taps = 0; taps < 2; taps++) {
    await page.tap("#cells button");
    await idle(page);
    assert.equal(await stones(page), 2);
  }
  assert.equal(await page.textContent("#problem"), "Cell 0,0 is taken.");
  assert.equal(await overflows(page), false);
});

test("the command of -exec and what it writes stay text", async (t) => {
  const command = `sh -c 'read size; read move; echo "${HOSTILE}" >&2; echo "${HOSTILE}"; cat'`;
  const page = await open(t, await serve(t, "-exec", command));
  await idle(page);
  assert.equal(await page.textContent("#white-name"), command);
  await click(page, "#cells .empty");
  assert.match((await page.textContent("#status")) ?? "", /forfeits: .*<\/script><b>/);
  assert.equal((await page.innerText("#stderr")).trim(), HOSTILE);
  assert.equal(await page.locator("b:not(.points)").count(), 0);
});
