// The analysis board. What the engine says is tested on both back ends, and the rest on one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ENDGAME, cell, marks, moves, opened, paste, settled } from "./app.js";
import {
  BACK_ENDS,
  HOSTILE,
  PHONE,
  SIDEWAYS,
  answer,
  copy,
  open,
  overflows,
  serve,
  shownPoints,
} from "./harness.js";

const RECORDS = readFileSync(
  `${import.meta.dirname}/../../tests/fixtures/records-v1.jsonl`,
  "utf8",
);

/**
 * The final margin of `mover` after it plays `at`, by trying everything.
 * @param {string[]} cells of a 4×4 board
 * @param {number} at
 * @param {string} mover
 * @param {Map<string, number>} known
 * @returns {number}
 */
function value(cells, at, mover, known = new Map()) {
  const next = cells.with(at, mover);
  const key = next.join("");
  const other = mover === "B" ? "W" : "B";
  const empty = [...next.keys()].filter((index) => next[index] === ".");
  /** @type {(index: number, colour: string) => number} Takes a group off the board. */
  const lift = (index, colour) => {
    if (next[index] !== colour) return 0;
    next[index] = ".";
    const beside = [
      index - 4,
      index + 4,
      index % 4 > 0 ? index - 1 : -1,
      index % 4 < 3 ? index + 1 : -1,
    ];
    return beside.reduce((area, near) => area + lift(near, colour), 1);
  };
  const points = (/** @type {string} */ colour) =>
    next.reduce((sum, _, index) => sum + lift(index, colour) ** 2, 0);
  const result =
    known.get(key) ??
    (empty.length === 0
      ? points(mover) - points(other)
      : 0 - Math.max(...empty.map((reply) => value(next, reply, other, known))));
  known.set(key, result);
  return result;
}

for (const [name, backEnd] of Object.entries(BACK_ENDS)) {
  test(`${name}: proved margins stand on every cell, and pointing shows a line`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&position=${ENDGAME}`);
    await settled(page);
    const cells = [...ENDGAME.replaceAll("/", "")];
    const empty = [...cells.keys()].filter((at) => cells[at] === ".");
    const values = Object.fromEntries(empty.map((at) => [at, value(cells, at, "B")]));
    assert.deepEqual(await marks(page, ".proved"), values);
    const best = Math.max(...Object.values(values));
    assert.deepEqual(new Set(Object.values(await marks(page, ".grade-0"))), new Set([best]));
    assert.equal(await page.innerText("#certainty"), "proved");

    await cell(page, 15).hover();
    await page.waitForSelector(".foreseen");
    const line = await marks(page, ".foreseen");
    assert.deepEqual([line[15], Object.keys(line).length], [1, empty.length]);
    await page.hover("#verdict");
    await page.waitForSelector(".proved.value");
  });

  test(`${name}: estimates deepen until stopped, beside the policy and the owners`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&size=8&moves=3,3;4,4;3,4;4,3`);
    await page.selectOption("#time", "600000");
    await page.waitForSelector("#effort:text-matches('Depth ([2-9]|1[0-9])')");
    await page.click("#think");
    await settled(page);
    assert.equal(Object.keys(await marks(page, ".estimate")).length, 60);

    await page.keyboard.press("p");
    const percents = Object.values(await marks(page, ".chance"));
    assert.ok(Math.abs(percents.reduce((sum, percent) => sum + percent) - 100) < 10);
    await page.keyboard.press("o");
    const owner = (/** @type {number} */ at) =>
      page.getAttribute(`.owner[data-cell="${at}"]`, "class");
    assert.deepEqual([await owner(8 + 3), await owner(6 * 8 + 3)], ["owner black", "owner white"]);
  });

  test(`${name}: the game that is planned against a server is the one that it plays`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&position=B.../.W../..../....`);
    await opened(page);
    await page.selectOption("#time", "1000");
    await page.selectOption("#assume", "contacts");
    await page.selectOption("#ties", "last");
    await page.waitForSelector("#certainty:text('planned')");
    await settled(page);
    const result = await page.innerText("#plan-result");
    await page.click("#adopt-plan");
    const plan = (await moves(page))?.split(";") ?? [];
    await page.keyboard.press("Home");
    await page.click("#play-from");
    for (let turn = 0; turn < plan.length; turn += 2) {
      await page.waitForSelector(
        turn ? `#status:has-text('${plan[turn - 1]}')` : "#board[data-size='4']",
      );
      const [row, col] = plan[turn].split(",").map(Number);
      await page
        .locator("#cells button")
        .nth(4 * row + col)
        .click();
    }
    await page.waitForSelector("#status:has-text('You win')");
    const [black, white] = await shownPoints(page);
    assert.equal(result, `Black +${black - white}`);
  });

  test(`${name}: “play from here” and “analyse from here” lead to each other`, async (t) => {
    const page = await open(t, `${await backEnd(t)}#analyse&position=${ENDGAME}`);
    await opened(page);
    await page.click("#play-from");
    await page.waitForSelector("#table[aria-busy=false] #board[data-size='4']");
    assert.deepEqual(await shownPoints(page), [9, 9]);
    await page.click("#cells .empty");
    await page.waitForSelector("#status:has-text('White played')");
    await page.click("#analyse");
    await settled(page);
    assert.match(await copy(page, "link"), /position=BW\.\.\/BWW\.\/B.*&moves=0,2;\d,\d&at=2$/);
  });
}

test("variations are made by mouse and keys, and the address holds them", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=3`);
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  for (const at of [0, 1, 2]) await cell(page, at).dblclick();
  await press("ArrowLeft", "ArrowLeft");
  await cell(page, 8).click();
  assert.equal(await moves(page), "0,0(0,1;0,2)(2,2)");
  await page.waitForURL(/at=4$/);
  await page.reload();
  assert.equal(await copy(page, "position"), "B../.../..W");
  await press("ArrowUp", "End");
  assert.equal(await copy(page, "position"), "BWB/.../...");
  await press("ArrowDown");
  await page.click("#promote");
  assert.equal(await moves(page), "0,0(2,2)(0,1;0,2)");
  await press("Delete", "Home");
  assert.equal(await moves(page), "0,0;0,1;0,2");

  await settled(page);
  await press("b");
  assert.equal(await copy(page, "position"), ".../.B./...");
  await press("Home");
  await settled(page);
  await press("Enter", "ArrowDown", "Enter", "Escape");
  assert.equal(await copy(page, "position"), ".../.../.B.");
  await page.click("#moves button >> nth=0");
  assert.equal(await copy(page, "position"), "B../.../...");
});

test("an address of version 1 opens whole", async (t) => {
  const fields =
    "#analyse&position=B.../.W../..../....&moves=3,3;2,2(0,1;0,2)(1,0)&at=5&assume=liberties:last&side=black";
  const page = await open(t, `${await serve(t)}${fields}`);
  await opened(page);
  assert.equal(await copy(page, "position"), "B.../BW../..W./...B");
  assert.ok((await copy(page, "link")).endsWith(fields));
});

test("on a phone the first tap shows a line and the second plays it", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&position=${ENDGAME}`, PHONE);
  await settled(page);
  await cell(page, 15).tap();
  assert.equal((await marks(page, ".foreseen"))[15], 1);
  assert.equal(await moves(page), null);
  await cell(page, 15).tap();
  await cell(page, 14).tap();
  await page.tap("#study-confirm");
  assert.equal(await moves(page), "3,3;3,2");
  assert.equal(await overflows(page), false);
  await page.setViewportSize(SIDEWAYS.viewport);
  const board = (await page.locator("#study-board").boundingBox()) ?? assert.fail();
  assert.ok(board.y >= 0 && board.y + board.height <= SIDEWAYS.viewport.height);
  assert.equal(await overflows(page), false);
});

test("a position is set up, pasted or loaded, and Back returns to the one before", async (t) => {
  const page = await open(t, `${await serve(t)}#analyse&size=3`);
  await page.click("#set-up");
  for (const at of [0, 1]) await cell(page, at).click();
  assert.ok(await page.isDisabled("#edit-done"));
  await page.check("#tool-white");
  await cell(page, 4).click();
  await page.click("#edit-done");
  assert.equal(await copy(page, "position"), "BB./.W./...");

  await paste(page, "\ufeff# a note\r\n  0 1\r\n0 b . \r\n1 . w\r\n");
  assert.equal(await copy(page, "position"), "B./.W");
  await page.goBack();
  await page.waitForSelector("#study-board[data-size='3']");
  assert.equal(await copy(page, "position"), "BB./.W./...");

  const buffer = Buffer.from(`\ufeff${RECORDS.replace("\n", "\r\n{\r\n")}`, "utf16le");
  await page.setInputFiles("#record-file", { name: "games.jsonl", mimeType: "text/plain", buffer });
  await page.selectOption("#recorded", { index: 1 });
  await answer(page, "Open");
  const { black, white } = JSON.parse(RECORDS.split("\n")[1]);
  assert.deepEqual(await shownPoints(page), [black.points, white.points]);
  assert.match(await page.innerText("#study-problem"), /^Line 2 is a damaged record/);
});

test("a damaged record, position or address gives a message and a page that works", async (t) => {
  const address = await serve(t);
  const page = await open(t, `${address}#analyse&position=%FF/..`, { refusals: true });
  const problem = (/** @type {string} */ text) =>
    page.locator("#study-problem", { hasText: text }).waitFor();
  await problem("address cannot be read");
  await page.selectOption("#new-board", "2");
  for (const [fields, cause] of [
    ["version=2", "has version 2"],
    ["size=99", "from 2 to 16"],
    ["position=WW/..", "0 black and 2 white"],
    ["size=4&moves=0,0;0,0", "0,0 is taken"],
    ["size=4&moves=0,4", "off the board"],
    ["size=4&moves=0,0(1,1", "cut short"],
    ["size=4&moves=0,0);1,1", "stray “)”"],
    ["size=4&moves=0,0&at=2", "no move 2"],
  ]) {
    await page.goto(`${address}#analyse&${fields}`);
    await problem(cause);
  }
  const record = JSON.parse(RECORDS.split("\n")[0]);
  for (const [text, cause] of [
    ["B../..", "2 rows"],
    [HOSTILE, "line 1"],
    [RECORDS.slice(0, 99), "cut short"],
    [JSON.stringify({ ...record, version: 99 }), "format version 99"],
    [JSON.stringify({ ...record, moves: [[0, 9]] }), "not a cell of the board"],
    ["", "nothing to read"],
  ]) {
    await page.click("#paste");
    await page.fill("#pasted", text);
    await page.click("dialog .primary");
    await page.locator("dialog .alarm", { hasText: cause }).waitFor();
    await answer(page, "Cancel");
  }
  await cell(page, 0).click();
  await settled(page);
  assert.equal(await copy(page, "position"), "B./..");
});
