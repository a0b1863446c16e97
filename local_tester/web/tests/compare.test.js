// The page of `compare`.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  HOSTILE,
  PHONE,
  copy,
  open,
  overflows,
  pointsOf,
  readRecords,
  scratch,
  shownPoints,
  tester,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

/**
 * @param {string} file
 * @param {string} bot
 */
function run(file, bot) {
  tester("run", "-exec", bot, "-seed", "1,8", "-N", "4,6", "--out", file);
  return readRecords(file);
}

const old = run("old.jsonl", "builtin:server-squares");
const fresh = run("new.jsonl", "builtin:server-cubes");

/**
 * Compares some runs, and returns the address of their page and the first comparison's figures.
 * @param {object[][]} runs
 */
function compare(...runs) {
  const files = runs.map((records, index) => {
    writeFileSync(
      scratch(`${index}.jsonl`),
      records.map((game) => JSON.stringify(game)).join("\n"),
    );
    return `${index}.jsonl`;
  });
  const { comparisons } = JSON.parse(tester("compare", ...files, "--json", "-o", "versions.html"));
  return { address: pathToFileURL(scratch("versions.html")).href, figures: comparisons[0] };
}

/** @param {Page} page */
const ringed = (page) =>
  page
    .locator(".twin .last")
    .evaluateAll((rings) => rings.map((ring) => Number(ring.getAttribute("data-cell"))));

/**
 * The bot's points and the opponent's after some moves.
 * @param {any} record
 * @param {number} shown
 */
function standing({ moves, black }, shown) {
  const points = pointsOf(moves.slice(0, shown));
  return black.player === 0 ? points : points.reverse();
}

test("the figures are those of --json, and a seed opens where its games part", async (t) => {
  const { address, figures } = compare(old, fresh);
  const page = await open(t, address);
  const shown = await page.innerText(".versions tfoot .margin");
  assert.deepEqual(
    shown.replace("−", "-").replaceAll(",", "").split("±").map(Number),
    [figures.overall.difference, figures.overall.error95].map(Math.round),
  );
  assert.equal(await page.locator(".seeds a").count(), 8);

  await page.click(".seeds tbody tr .margin");
  const { seed, size } = figures.regressions[0];
  const games = [old, fresh].map((records) => records.find((record) => record.seed === seed));
  const cells = games.map(({ moves }) =>
    moves.map((/** @type {number[]} */ [row, col]) => row * size + col),
  );
  const shared = [...cells[0].keys()].findIndex((index) => cells[0][index] !== cells[1][index]);
  assert.ok(shared > 0);
  await page.waitForSelector(`#pair-title:text-is("Seed ${seed}")`);
  assert.equal(await page.innerText("#counter"), `${shared + 1} / ${size * size}`);
  assert.deepEqual(await ringed(page), [cells[0][shared], cells[1][shared]]);
  assert.equal(await page.getAttribute("#before .advice", "data-cell"), String(cells[1][shared]));
  assert.equal((await copy(page, "position")).replace(/[./]/g, "").length, shared);

  await page.keyboard.press("End");
  assert.deepEqual(
    await shownPoints(page),
    games.flatMap((game) => standing(game, size * size)),
  );
  await page.waitForURL(new RegExp(`move=${size * size}$`));
  await page.reload();
  assert.equal(await page.innerText("#counter"), `${size * size} / ${size * size}`);
  await page.click("#to-parting");
  assert.deepEqual(await ringed(page), [cells[0][shared], cells[1][shared]]);
  await page.click("#next-seed");
  await page.waitForSelector(`#pair-title:not(:text-is("Seed ${seed}"))`);
  await page.click("text=All seeds");
  await page.waitForSelector(".seeds");
});

test("a phone shows a forfeit beside a whole game, and names stay text", async (t) => {
  const [whole] = old;
  const bot = whole.black.player === 0 ? 0 : 1;
  const moves = whole.moves.slice(0, 2 + bot);
  const [black, white] = pointsOf(moves);
  const cut = {
    ...whole,
    run: { id: "c", name: HOSTILE, began: "2030-01-02T03:04:05Z" },
    players: [{ ...whole.players[0], name: HOSTILE }, whole.players[1]],
    moves,
    times_us: whole.times_us.slice(0, moves.length),
    black: { ...whole.black, points: black },
    white: { ...whole.white, points: white },
    forfeit: { colour: ["black", "white"][bot], cause: "timeout", detail: HOSTILE },
  };
  const page = await open(t, `${compare(old, old, [cut]).address}#run=C&seed=1`, {
    ...PHONE,
    timezoneId: "UTC",
  });
  assert.match(await page.innerText("#parting"), /the bot plays \d,\d in A, and has no move in C/);
  const fault = `In C the bot forfeits (timeout): ${HOSTILE}`;
  assert.equal(await page.innerText("#endings .alarm"), fault);
  assert.equal(await page.textContent("#after .name"), `${HOSTILE}, 2 Jan 2030, 03:04`);
  const [left, right] = await page
    .locator(".twin .board")
    .evaluateAll((boards) => boards.map((board) => board.getBoundingClientRect().toJSON()));
  assert.ok(left.top === right.top && left.right <= right.left && left.width > 140);
  assert.equal(await overflows(page), false);

  await page.evaluate(() => (location.hash = "seed=1"));
  await page.waitForSelector('#parting:text-is("The two games have the same moves.")');
  await page.evaluate(() => (location.hash = "seed=99"));
  await page.waitForSelector('#missing:text-is("This page does not hold seed 99.")');
  assert.match(await page.innerText(".caveat"), /7 seeds of A and 0 of C are left out/);
  assert.equal(await overflows(page), false);
});

test("a page of many seeds keeps the worst and the best, and counts all", async (t) => {
  const [before, after] = [old, fresh].map((records) =>
    Array.from({ length: 2400 }, (_, seed) => ({ ...records[seed % records.length], seed })),
  );
  const { address, figures } = compare(before, after);
  assert.ok(statSync(scratch("versions.html")).size < 2e6);
  const page = await open(t, address);
  assert.equal(await page.innerText(".seeds h3"), "The worst and the best 2,000 of 2,400 seeds");
  assert.equal(await page.innerText(".seeds a"), String(figures.regressions[0].seed));
  await page.selectOption(".seeds select", "Best first");
  const [best] = compare(after, before).figures.regressions;
  assert.equal(await page.innerText(".seeds a"), String(best.seed));
});

test("the order of the seeds outlasts a seed and a reload", async (t) => {
  const page = await open(t, compare(old, fresh).address);
  await page.selectOption(".seeds select", "By seed");
  await page.click(".seeds a");
  await page.reload();
  await page.click("#all-seeds");
  await page.waitForSelector(".seeds");
  assert.equal((await page.locator(".seeds a").allTextContents()).join(""), "12345678");
});

test("a crash of the baseline is named, with its error output", async (t) => {
  const script = 'read size; read move; echo 0 0; read move; echo "last words" >&2; exit 1';
  writeFileSync(scratch("crash.sh"), script);
  const page = await open(t, compare(run("crashed.jsonl", "sh crash.sh"), old).address);
  await page.click(".seeds tr:has(.tag:text-is('crash'))");
  await page.waitForSelector("#endings .alarm:has-text('In A the bot forfeits (crash)')");
  assert.equal(await page.innerText("#endings pre"), "last words\n");
});
