// Playing a bot, on both back ends, and what only the tester's has: a bot of the user's own.

import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { click, idle, opened, save, says, start, stones } from "./app.js";
import {
  BACK_ENDS,
  HOSTILE,
  PHONE,
  SIDEWAYS,
  answer,
  copy,
  open,
  overflows,
  pointsOf,
  scratch,
  serve,
  shownPoints,
  tester,
} from "./harness.js";

for (const [name, backEnd] of Object.entries(BACK_ENDS)) {
  test(`${name}: a game is played to its end by mouse, and its saves count as one`, async (t) => {
    const page = await open(t, await backEnd(t));
    await start(page, { size: "4", side: "1", opponent: "bot", strength: "Steady" });
    for (let turn = 0; turn < 8; turn++) {
      assert.equal(await stones(page), 2 * turn + 1);
      if (turn === 3) await save(page, "early.jsonl", true);
      await click(page, "#cells .empty");
    }
    const [black, white] = await shownPoints(page);
    const verdict = `You ${white > black ? "win" : "lose"} by ${Math.abs(white - black)} points.`;
    assert.equal(await page.textContent("#status"), white === black ? "A draw." : verdict);

    assert.deepEqual(pointsOf((await save(page, "saved.jsonl")).moves), [black, white]);
    const files = ["early.jsonl", "saved.jsonl"];
    const { games, margin } = JSON.parse(tester("report", ...files, "--json")).overall;
    assert.deepEqual([games, margin * 8 ** 2], [1, white - black]);
    tester("view", ...files, "-o", "saved.html");
    const replay = await open(t, `file://${scratch("saved.html")}`);
    assert.deepEqual(await shownPoints(replay), [black, white]);
  });

  test(`${name}: undo, a reload, a new game and resigning lose nothing unasked`, async (t) => {
    const page = await open(t, await backEnd(t));
    await idle(page);
    assert.ok(await page.isDisabled("#undo"));
    await page.locator("#cells button").first().dblclick();
    await idle(page);
    assert.deepEqual([await stones(page), await page.isVisible("#problem")], [2, false]);
    const before = await page.locator("#cells").ariaSnapshot();
    await click(page, "#cells .empty");
    await click(page, "#undo");
    assert.equal(await page.locator("#cells").ariaSnapshot(), before);
    await click(page, "#cells .empty >> nth=-1");
    await page.reload();
    await idle(page);
    await page.click("#new-game");
    assert.match(await answer(page, "Cancel"), /game in progress/);
    assert.equal(await stones(page), 4);
    await page.click("#resign");
    await answer(page, "Resign");
    await says(page, "You resigned");
    assert.equal((await save(page, "resigned.jsonl")).forfeit.detail, "gave up the game");
    await start(page, {});
    assert.equal(await stones(page), 0);
  });

  test(`${name}: the keyboard plays from the start, and takes a hint`, async (t) => {
    const page = await open(t, await backEnd(t));
    await idle(page);
    for (const key of ["ArrowUp", "ArrowUp", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await idle(page);
    const label = (/** @type {number} */ cell) =>
      page.locator("#cells button").nth(cell).getAttribute("aria-label");
    assert.equal(await label(2 * 8 + 3), "Row 2, column 3: Black");
    await page.keyboard.press("h");
    const advice = Number(await page.getAttribute(".advice", "data-cell"));
    await idle(page);
    await page.keyboard.press("Enter");
    await idle(page);
    assert.match((await label(advice)) ?? "", /Black/);
  });

  test(`${name}: a finger selects a small cell before it plays, on a board that fits`, async (t) => {
    const page = await open(t, await backEnd(t), PHONE);
    await start(page, { size: "16", opponent: "server-liberties" });
    assert.equal(await page.evaluate(() => scrollY), 0);
    for (const [cell, expected] of [
      [1, 0],
      [0, 0],
      [0, 2],
      [0, 2],
    ]) {
      await page.locator("#cells button").nth(cell).tap();
      await idle(page);
      assert.equal(await stones(page), expected);
    }
    await page.tap("#hint");
    await page.waitForSelector(".advice");
    await page.tap("#cells .empty");
    assert.match(await page.innerText("#status"), /Expected: .* for you\./);
    assert.match(await page.innerText("#confirm"), /^Play 0,\d$/);
    await page.tap("#confirm");
    await idle(page);
    assert.equal(await stones(page), 4);
    assert.equal(await overflows(page), false);

    await page.setViewportSize(SIDEWAYS.viewport);
    const board = (await page.locator("#board").boundingBox()) ?? assert.fail();
    assert.ok(board.y >= 0 && board.y + board.height <= SIDEWAYS.viewport.height);
    assert.equal(await overflows(page), false);
  });
}

test("the command of -exec and what it writes stay text", async (t) => {
  const command = `sh -c 'read size; read move; echo "${HOSTILE}" >&2; echo "${HOSTILE}"; cat'`;
  const page = await open(t, await serve(t, "-exec", command));
  await idle(page);
  assert.equal(await page.textContent("#white-name"), command);
  await click(page, "#cells .empty");
  await says(page, "forfeits");
  assert.match(await page.innerText("#forfeit"), /<\/script><b>/);
  assert.equal((await page.innerText("#stderr")).trim(), HOSTILE);
  assert.equal(await page.locator("#table b:not(.points)").count(), 0);
});

test("while a bot hangs the page reloads, resigns and starts another game", async (t) => {
  const page = await open(t, await serve(t, "-exec", "sleep 600", "-timeLimit", "600000"));
  await idle(page);
  await page.click("#cells .empty");
  await says(page, "thinking");
  await page.reload();
  await says(page, "thinking");
  assert.equal(await stones(page), 1);
  await page.click("#resign");
  await answer(page, "Resign");
  await says(page, "You resigned");

  await start(page, {});
  await page.click("#cells .empty");
  await says(page, "thinking");
  await page.selectOption("#opponent", "random");
  await page.click("#new-game");
  await answer(page, "New game");
  await says(page, "Your move");
  await click(page, "#cells .empty");
  assert.equal(await stones(page), 2);
});

test("undo warns of a bot's restart, and a bot that has gone is named", async (t) => {
  const write = () =>
    writeFileSync(scratch("own"), "#!/bin/sh\nread size; read move; echo 7 7; cat\n", {
      mode: 0o755,
    });
  write();
  const page = await open(t, await serve(t, "-exec", "./own"), { refusals: true });
  await click(page, "#cells .empty");
  await page.click("#undo");
  assert.match(await answer(page, "Cancel"), /forfeits if it knows only the contest’s input/);
  assert.equal(await stones(page), 2);
  await page.click("#undo");
  await answer(page, "Undo");
  await page.waitForSelector("#undo:disabled");

  rmSync(scratch("own"));
  await click(page, "#cells .empty");
  assert.match(await page.innerText("#problem"), /there is no program \.\/own/);
  await says(page, "has yet to move");
  write();
  await click(page, "#retry");
  assert.equal(await stones(page), 2);
});

test("each tab has a game of its own, and a new tab starts with the latest", async (t) => {
  const address = await serve(t);
  const first = await open(t, address);
  await click(first, "#cells .empty");
  const second = await open(t, address);
  await click(second, "#cells .empty");
  assert.equal(await stones(second), 4);
  await click(first, "#cells .empty >> nth=-1");
  assert.deepEqual([await stones(first), await first.isVisible("#problem")], [4, false]);
});

test("the form changes a game until the person has moved, and is then for the next", async (t) => {
  const page = await open(t, await serve(t));
  await idle(page);
  await page.focus("#size");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"])
    await page.keyboard.press(key);
  await page.waitForSelector('#table[aria-busy="false"] #board[data-size="6"]');
  assert.equal(await page.locator("#size:focus").count(), 1);
  await page.selectOption("#opponent", "server-contacts");
  await page.selectOption("#strength", "Last ties");
  await click(page, "#cells .empty");
  await page.selectOption("#size", "4");
  assert.equal(await page.innerText("#setup-title"), "The next game");

  await page.click("#analyse-tab");
  await opened(page);
  const link = /size=6&moves=0,0;\d,\d&at=2&assume=contacts:last&side=white$/;
  assert.match(await copy(page, "link"), link);
});
