// Nothing that a person has made is lost, and no slip of the finger undoes it.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  cell,
  click,
  idle,
  moves,
  opened,
  paste,
  save,
  says,
  settled,
  start,
  stones,
} from "./app.js";
import {
  BACK_ENDS,
  PHONE,
  answer,
  copy,
  open,
  pageOf,
  serve,
  startTester,
  tester,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

const TREE = "0,0;0,1(0,2;0,3;1,0)(2,2;2,3)";

/**
 * @param {Page} page
 * @param {string} selector
 */
async function doubleTap(page, selector) {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await page.locator(selector).boundingBox()) ?? assert.fail();
  const screen = await page.context().newCDPSession(page);
  const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
  // The times are given, so that a slow machine makes no single taps of these.
  const now = Date.now() / 1000;
  for (const timestamp of [now, now + 0.15]) {
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

/**
 * Where each of a page's buttons and menus stands, but for those that its board and lists hold.
 * @param {Page} page
 */
const places = (page) =>
  page.locator(":is(button, select, .segments input)[id]:visible").evaluateAll((controls) => {
    const place = (/** @type {DOMRect} */ { x, y }) => [x, Math.round(y + scrollY)];
    return Object.fromEntries(controls.map((one) => [one.id, place(one.getBoundingClientRect())]));
  });

test("every change to the tree is undone by Ctrl-Z, and a deletion by Back as well", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=4&moves=${TREE}&at=6`);
  await page.dblclick("#prune");
  assert.equal(await moves(page), "0,0;0,1;0,2;0,3;1,0");
  await page.goBack();
  await page.waitForSelector("#moves .variation");
  assert.equal(await moves(page), TREE);

  const changes = [
    () => page.click("#promote"),
    () => cell(page, 15).click(),
    () => page.keyboard.press("Delete"),
    () => page.selectOption("#new-board", "3"),
  ];
  const links = [];
  for (const change of changes) {
    links.push(await copy(page, "link"));
    await change();
  }
  for (const link of links.toReversed()) {
    await page.keyboard.press("Control+z");
    assert.equal(await copy(page, "link"), link);
  }
  await page.click("#study-redo");
  assert.equal(await copy(page, "link"), links[1]);
});

test("a double tap does one thing, and no control takes the place of another", async (t) => {
  const page = await open(t, await serve(t), PHONE);
  await start(page, { size: "16" });
  await page.tap("#cells .empty");
  const before = await places(page);
  await doubleTap(page, "#confirm");
  await idle(page);
  assert.equal(await stones(page), 2);
  delete before.confirm;
  assert.deepEqual(await places(page), before);

  // With the board at the top, the dialog's buttons stand over it.
  await page.evaluate(() => scrollTo(0, 200));
  await page.tap("#resign");
  await doubleTap(page, 'dialog button:text-is("Cancel")');
  await page.waitForSelector("dialog", { state: "detached" });
  assert.equal(await page.locator("#cells .selected").count(), 0);

  await page.evaluate(() => (location.hash = "analyse&size=4&assume=squares:last&side=black"));
  await page.waitForSelector("#marks .value");
  const unplanned = await places(page);
  await cell(page, 5).tap();
  const selected = await places(page);
  delete selected["study-confirm"];
  await doubleTap(page, "#study-confirm");
  await page.waitForSelector("#adopt-plan:enabled");
  await page.tap("#adopt-plan");
  assert.deepEqual([selected, await places(page)], [unplanned, unplanned]);
});

test("a save that went another way is kept beside the earlier one", async (t) => {
  const page = await open(t, await serve(t));
  for (let turn = 0; turn < 3; turn++) await click(page, "#cells .empty");
  const first = await save(page, "first.jsonl", true);
  for (let turn = 0; turn < 2; turn++) await click(page, "#undo");
  await click(page, "#cells .empty >> nth=-1");
  const replay = await open(t, pageOf([first, await save(page, "second.jsonl", true)]));
  assert.equal(await replay.locator("#rows tr").count(), 2);
});

test("a link survives the sentence around it, and one that cannot be read stays", async (t) => {
  const address = await serve(t);
  const page = await open(t, address, { refusals: true });
  for (const [link, position] of [
    ["size=2&moves=0,0;1,1&at=1.", "B./.."],
    ["size=2&moves=0,1(1,1)(1,0)).", ".B/.W"],
    ["position=../B..", "../B."],
    ["size=2&moves=1,1&assume=squares:last&side=black%22,", "../.B"],
  ]) {
    await page.goto(`${address}#analyse&${link}`);
    await page.waitForURL((url) => !url.hash.endsWith(link));
    assert.equal(await copy(page, "position"), position);
  }
  await paste(page, `See <${address}#analyse&size=2&moves=0,1&at=1>.`);
  assert.equal(await copy(page, "position"), ".B/..");

  await page.clock.install();
  await page.goto(`${address}#analyse&size=2&moves=0,0;0,0`);
  await page.waitForSelector("#study-problem:has-text('is taken')");
  await page.clock.runFor(1000);
  assert.match(await page.evaluate(() => location.hash), /0,0;0,0$/);
});

test("Paste keeps a text that it cannot read, and a set-up outlasts Play and a reload", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=3`, { refusals: true });
  await page.click("#paste");
  await page.fill("#pasted", "B../.W./..");
  await page.click("dialog .primary");
  await page.waitForSelector("dialog .alarm:has-text('row 2')");
  assert.equal(await page.inputValue("#pasted"), "B../.W./..");
  await page.fill("#pasted", "B../.W./...");
  await answer(page, "Open");

  await page.click("#set-up");
  await cell(page, 8).click();
  await page.click("#play-tab");
  await click(page, "#cells .empty");
  await page.click("#analyse-tab");
  await opened(page);
  await page.reload();
  await page.click("#edit-done");
  assert.equal(await copy(page, "position"), "B../.W./..B");
});

test("a game goes on after the tester is started again, and the menu is the new one", async (t) => {
  const first = await startTester(t);
  const page = await open(t, first.address, { refusals: true });
  await click(page, "#cells .empty");
  await first.stop();
  await click(page, "#cells .empty");
  assert.match(await page.innerText("#problem"), /does not answer/);
  await startTester(t, "--port", new URL(first.address).port, "-exec", "cat");
  await click(page, "#cells .empty");
  assert.equal(await stones(page), 4);
  assert.equal(await page.textContent("#opponent option"), "cat");
  assert.match(await page.innerText("#news"), /other opponents/);
});

for (const [name, backEnd] of Object.entries(BACK_ENDS)) {
  test(`${name}: Undo takes back one thing for each press, however quick`, async (t) => {
    const page = await open(t, await backEnd(t));
    for (let turn = 0; turn < 3; turn++) await click(page, "#cells .empty");
    await page.click("#resign");
    await answer(page, "Resign");
    await says(page, "You resigned");
    await click(page, "#undo");
    assert.equal(await stones(page), 6);

    for (const [presses, left] of [
      [1, 6],
      [9, 0],
    ]) {
      // All in one task, so that no answer comes between.
      await page.evaluate((presses) => {
        document.querySelector("#cells .empty")?.dispatchEvent(new MouseEvent("click"));
        for (let press = 0; press < presses; press++) {
          document.dispatchEvent(new KeyboardEvent("keydown", { key: "u", repeat: press > 0 }));
        }
      }, presses);
      await idle(page);
      assert.deepEqual([await stones(page), await page.isVisible("#problem")], [left, false]);
    }
  });

  test(`${name}: a search goes on from where it was stopped, and never says less`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&size=8&moves=3,3;4,4`);
    await page.selectOption("#breadth", "5");
    await page.selectOption("#time", "600000");
    await page.waitForSelector("#effort:text-matches('Depth ([4-9]|1[0-9])')");
    await page.click("#think");
    const figures = (/** @type {string} */ text) =>
      (text.replaceAll(",", "").match(/\d+/g) ?? []).map(Number);
    const [depth, nodes] = figures(await page.innerText("#effort"));
    const seen = await page.evaluateHandle(() => {
      const effort = /** @type {Element} */ (document.querySelector("#effort"));
      const texts = new Set([effort.textContent]);
      new MutationObserver(() => texts.add(effort.textContent)).observe(effort, {
        childList: true,
      });
      return texts;
    });
    await page.selectOption("#time", "1000");
    await page.click("#think");
    await settled(page);
    const [, ...later] = (await seen.evaluate((texts) => [...texts])).map(figures);
    // Only the site hands over every report, of which the first comes within a few nodes.
    assert.ok(later[0][1] < (name === "site" ? nodes + 100 : Infinity));
    for (const now of later)
      assert.ok(now[0] >= depth && now[1] >= nodes, `${now}, after ${depth},${nodes}`);
  });

  test(`${name}: Paste reads every form that the commands read`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&size=2`);
    const printed = tester("player", "bot", "analyse", "B../.W./...", "--nodes", "9");
    for (const [text, position] of [
      [printed, "B../.W./..."],
      ["\tB\t\nW\t\t\n\t\tB\n", ".B./W../..B"],
      ['id,position,result\r\n7,"..B/.../...",won\r\n', "..B/.../..."],
    ]) {
      await paste(page, text);
      assert.equal(await copy(page, "position"), position);
    }
  });
}
