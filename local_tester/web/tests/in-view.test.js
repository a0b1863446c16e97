// Whatever changes a board, the board is in view, and what stands on it can be read.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { click, idle, opened, settled, start } from "./app.js";
import { open, overflows, pageOf, readRecords, scratch, serve, tester } from "./harness.js";

/** @import { Page } from "playwright-core" */

const WINDOWS = [
  { viewport: { width: 390, height: 664 }, hasTouch: true },
  { viewport: { width: 568, height: 320 }, hasTouch: true },
  { viewport: { width: 1366, height: 650 } },
];

for (const bot of ["random", "mirror"]) {
  tester("run", "-exec", `builtin:${bot}`, "-seed", "1,2", "-N", "8", "--out", `${bot}.jsonl`);
}
tester("compare", "random.jsonl", "mirror.jsonl", "-o", "compared.html");
const compared = pathToFileURL(scratch("compared.html")).href;
const reviewed = pageOf(readRecords("random.jsonl").slice(0, 1), "--review", "--review-nodes", "9");

/**
 * Whether all of some elements are whole and uncovered.
 * @param {Page} page
 * @param {string} selector
 */
async function areInView(page, selector) {
  const seen = await page.locator(selector).evaluateAll((all) =>
    all.flatMap((one) => {
      const { left, top, right, bottom } = one.getBoundingClientRect();
      const corners = [
        document.elementFromPoint(left + 6, top + 6),
        document.elementFromPoint(right - 6, bottom - 6),
      ];
      return corners.map((element) => one.contains(element));
    }),
  );
  return seen.length > 0 && !seen.includes(false);
}

/**
 * Enters a text that is refused, and finds both the text and its fault in view.
 * @param {Page} page
 * @param {string} field
 * @param {string} fault
 */
async function mistype(page, field, fault, enter = () => page.keyboard.press("Enter")) {
  await page.fill(field, "area^2*perimeter");
  await enter();
  await page.waitForSelector(fault);
  assert.ok(await areInView(page, `${field}, ${fault}`), field);
}

/**
 * Clicks each control, from as far down as it can be reached, and finds the boards in view.
 * @param {Page} page
 * @param {string} boards
 * @param {string[]} controls
 */
async function staysInView(page, boards, controls) {
  for (const control of controls) {
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await page.click(control);
    assert.ok(await areInView(page, boards), control);
    assert.equal(await overflows(page), false, control);
  }
}

for (const options of WINDOWS) {
  const { width, height } = options.viewport;

  test(`${width}×${height}: the board of a game and of an analysis stays in view`, async (t) => {
    const page = await open(t, await serve(t), options);
    await idle(page);
    assert.match(await page.innerText("#goal"), /the higher total wins/);
    assert.ok(((await page.locator("#goal").boundingBox())?.y ?? NaN) < 100);
    await staysInView(page, "#board", ["#cells .empty", "#hint", "#undo", "#new-game"]);

    await page.evaluate(() => (location.hash = "analyse&size=6&assume=squares:last&side=white"));
    await page.waitForSelector("#adopt-plan:enabled");
    await page.click("#think");
    await staysInView(page, "#study-board", [
      "#adopt-plan",
      "#moves button >> nth=20",
      "#lines button",
      "#prune",
      "#study-undo",
      "#set-up",
    ]);
  });

  test(`${width}×${height}: a hint is whole, and a fault is seen with the text that has it`, async (t) => {
    const page = await open(t, await serve(t), { ...options, refusals: true });
    await start(page, { size: "16", opponent: "server" });
    await click(page, "#hint");
    if (options.hasTouch) await page.tap("#cells button >> nth=255");
    const cutOff = await page.$eval("#status", (text) => text.scrollHeight - text.clientHeight);
    assert.equal(cutOff, 0);

    await mistype(page, "#description", "#description-problem");
    await page.click("#analyse-tab");
    await opened(page);
    await mistype(page, "#assumed-description", "#assumed-problem");
    await page.click("#paste");
    await mistype(page, "#pasted", "dialog .alarm", () => page.click("dialog .primary"));
  });

  test(`${width}×${height}: those of a review and of a comparison stay in view`, async (t) => {
    const review = await open(t, reviewed, options);
    await staysInView(review, "#board", ["#mistakes button >> nth=-1", ".plot svg >> nth=-1"]);

    const page = await open(t, compared, options);
    for (const score of await page
      .locator(".versions tfoot td")
      .all()
      .then((all) => all.slice(1, 3))) {
      const box = (await score.boundingBox()) ?? assert.fail("a mean score is hidden");
      assert.ok(box.x + box.width <= width);
    }
    await page.click(".seeds a");
    await staysInView(page, ".twin .board", ["#to-parting", ".plot svg", "#forward"]);
    assert.equal(await page.locator(".twin .axis span:visible").count(), 4 * 8);
  });
}

test("a phone has room for the values of the largest board, and for a margin of five digits", async (t) => {
  const fields = "#analyse&size=16&moves=7,7;3,3&assume=squares:first&side=white";
  const page = await open(t, `${await serve(t)}${fields}`, WINDOWS[0]);
  await page.selectOption("#time", "1000");
  await page.locator("#verdict", { hasText: /\d\d,\d{3}/ }).waitFor();
  await settled(page);
  assert.equal(await page.innerText("#values-note"), "Points lost against the best move.");
  assert.equal(await page.textContent("#marks .value"), "0");
  for (const { viewport } of WINDOWS) {
    await page.setViewportSize(viewport);
    await page.waitForFunction(() =>
      [...document.querySelectorAll("#marks text")].every((text) => {
        const scale = /** @type {SVGTextElement} */ (text).getScreenCTM()?.a ?? 0;
        return scale * Number(text.getAttribute("font-size")) >= 8.5;
      }),
    );
    assert.equal(await overflows(page), false);
  }
});
