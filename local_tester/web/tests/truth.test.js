// What the analysis board says of plans and proofs is so.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, click, idle, marks, settled } from "./app.js";
import { open, serve } from "./harness.js";

test("no game is promised before the server has drawn its first move", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=6&assume=squares:last&side=black`);
  await page.selectOption("#time", "1000");
  await settled(page);
  assert.equal(await page.innerText("#certainty"), "estimate");
  assert.match(await page.innerText("#plan-note"), /draws this move by lot/);
  assert.ok(await page.isDisabled("#adopt-plan"));
});

test("a plan is remembered along its whole line", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=8&assume=liberties:first&side=white`);
  await page.selectOption("#time", "600000");
  await page.waitForSelector("#adopt-plan:enabled");
  await page.click("#think");
  const verdict = await page.innerText("#verdict");
  await page.click("#adopt-plan");
  for (let move = 1; move < 6; move++) {
    assert.equal(await page.innerText("#verdict"), verdict);
    await page.keyboard.press("ArrowRight");
  }
  await page.selectOption("#time", "1000");
  await page.click("#think");
  await settled(page);
  const margin = (/** @type {string} */ text) => Number(text.replace(/\D/g, ""));
  assert.ok(margin(await page.innerText("#verdict")) >= margin(verdict));
});

test("a hint against a server expects what can be won against that server", async (t) => {
  const page = await open(t, await serve(t));
  await idle(page);
  await page.evaluate(() => (location.hash = "analyse&size=4&assume=area:first&side=white"));
  await page.click("#play-from");
  await page.waitForSelector('#white-note:text-is("area:first")');
  await click(page, "#hint");
  // Against the best replies 4×4 is a draw.
  assert.match(await page.innerText("#status"), /Expected: \+[1-9]\d for you/);
});

test("a proved line runs to the last cell", async (t) => {
  const game =
    "2,2;2,3;3,2;4,2;3,3;1,3;1,2;5,2;4,3;1,1;5,3;4,4;2,1;2,4;3,4;2,5;3,5;3,1;4,5;1,5;5,4;5,5";
  const page = await open(t, `${await serve(t)}#analyse&size=6&moves=${game}`);
  await page.selectOption("#time", "600000");
  await settled(page);
  const lines = await page.locator("#lines .quiet").allTextContents();
  assert.deepEqual(new Set(lines.map((line) => line.split(/ +/).length)), new Set([13]));
  await cell(page, 0).hover();
  await page.waitForSelector("#line-note:has-text('proved, with this line')");
  assert.equal(Object.keys(await marks(page, ".foreseen")).length, 14);
});
