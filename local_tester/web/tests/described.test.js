// A server that the visitor describes, on both back ends.

import assert from "node:assert/strict";
import { test } from "node:test";

import { click, idle, moves, save, settled } from "./app.js";
import { BACK_ENDS, HOSTILE, copy, open, shownPoints } from "./harness.js";

const DESCRIPTION = "area^2*(1+min(diagonal,5)):last:plies=2";

for (const [name, backEnd] of Object.entries(BACK_ENDS)) {
  test(`${name}: a described server is played, analysed and linked to`, async (t) => {
    const page = await open(t, await backEnd(t), { refusals: true });
    await idle(page);
    await page.selectOption("#size", "4");
    await page.selectOption("#opponent", "server");
    await page.fill("#description", "area^2*girth");
    await page.keyboard.press("Enter");
    await page.waitForSelector("#description-problem:has-text('girth')");
    await page.fill("#description", DESCRIPTION);
    await page.keyboard.press("Enter");
    await page.waitForURL(/#play&server=.*plies=2$/);
    await click(page, "#cells .empty");

    await page.click("#analyse-tab");
    await page.selectOption("#time", "1000");
    await page.waitForSelector("#adopt-plan:enabled");
    await settled(page);
    const result = await page.innerText("#plan-result");
    await page.click("#adopt-plan");
    const plan = (await moves(page))?.split(";") ?? [];
    const link = await copy(page, "link");

    await page.click("#play-tab");
    for (const move of plan.filter((_, index) => index > 0 && index % 2 === 0)) {
      const [row, col] = move.split(",").map(Number);
      await click(page, `#cells button >> nth=${4 * row + col}`);
    }
    const record = await save(page, `${name}.jsonl`);
    assert.deepEqual(record.moves.map(String), plan);
    const [black, white] = await shownPoints(page);
    assert.equal(result, `Black +${black - white}`);

    const linked = await open(t, link);
    await linked.waitForSelector("#adopt-plan:enabled");
    assert.equal(await linked.inputValue("#assumed-description"), DESCRIPTION);
  });

  test(`${name}: a description may be typed into the address, and a bad one is named`, async (t) => {
    const address = await backEnd(t);
    const page = await open(t, `${address}#play&server=${DESCRIPTION}`, { refusals: true });
    await page.waitForSelector(`#white-note:text-is("${DESCRIPTION}")`);
    await page.goto(`${address}#play&server=area^2*(1+rim))."`);
    await page.waitForSelector('#white-note:text-is("area^2*(1+rim)")');
    await page.goto(`${address}#analyse&size=2&moves=0,0&assume=${HOSTILE}`);
    await page.waitForSelector("#engine-problem:has-text('<')");
    assert.equal(await copy(page, "position"), "B./..");
  });
}
