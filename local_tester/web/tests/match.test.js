// The results of a match and its list of games.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";

import {
  PHONE,
  open,
  overflows,
  pageOf,
  readRecords,
  scratch,
  shownPoints,
  tester,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

const BOT = "builtin:bot --nodes 4";

/**
 * @param {string} file
 * @param {string[]} args
 */
function play(file, ...args) {
  tester("match", ...args, "--ms", "600000", "--out", file);
  return readRecords(file);
}

const records = play(
  "match.jsonl",
  BOT,
  "builtin:mcts --nodes 100",
  "--sizes",
  "6,8",
  "--pairs",
  "4",
);

/** @param {any} record */
const marginOf = ({ black, white, size }) =>
  ((black.player === 0 ? 1 : -1) * (black.points - white.points)) / (size ** 4 / 4);

/** @param {string} text */
const numbersIn = (text) => text.replace("−", "-").split("±").map(Number);

/** @param {Page} page */
const listedMargins = async (page) =>
  (await page.locator("#rows .margin").allTextContents()).flatMap(numbersIn);

/** @param {number} value */
const rounded = (value) => Number(value.toFixed(3)) || 0;

test("the table has the figures of `report`, and the spread has every game", async (t) => {
  const page = await open(t, pageOf(records), PHONE);
  const { sizes, overall } = JSON.parse(tester("report", "match.jsonl", "--json"));
  const shown = await page.locator(".contest .margin").allTextContents();
  assert.deepEqual(
    shown.map(numbersIn),
    [...sizes, overall].map(({ margin, error95 }) => [margin, error95].map(rounded)),
  );

  const binned = () =>
    page
      .locator(".bins div")
      .evaluateAll((bars) =>
        bars.reduce(
          (sum, bar) => sum + parseInt(String(bar.getAttribute("title")).split(": ")[1]),
          0,
        ),
      );
  assert.equal(await binned(), 16);
  await page.selectOption(".spread select", "8×8");
  assert.equal(await binned(), 8);
  assert.equal(await overflows(page), false);
});

test("the worst game is one click away, and the order can be turned round", async (t) => {
  const page = await open(t, pageOf(records));
  const sorted = records.toSorted((a, b) => marginOf(a) - marginOf(b));
  const margins = sorted.map((record) => rounded(marginOf(record)));
  assert.deepEqual(await listedMargins(page), margins);
  await page.click("#rows tr");
  await page.waitForSelector("#game");
  assert.deepEqual(await shownPoints(page), [sorted[0].black.points, sorted[0].white.points]);
  await page.goBack();
  await page.click("#sort-margin");
  assert.deepEqual(await listedMargins(page), margins.toReversed());
});

test("the list filters by size and by forfeit", async (t) => {
  const forfeit = { colour: "white", cause: "timeout", detail: "ran out of time" };
  const page = await open(
    t,
    pageOf([...records, { ...records.find(({ size }) => size === 8), seed: 99, forfeit }]),
  );
  const rows = page.locator("#rows tr");
  await page.selectOption("#filter-size", "8");
  assert.equal(await rows.count(), 9);
  await page.selectOption("#filter-forfeit", "finished");
  assert.equal(await rows.count(), 8);
  await page.selectOption("#filter-forfeit", "forfeit");
  assert.match((await rows.textContent()) ?? "", /timeout/);
  await page.selectOption("#filter-size", "6");
  assert.ok(await page.isVisible("#no-games"));
});

test("a damaged record is reported with its line, and the others are shown", async (t) => {
  const page = await open(t, pageOf([records[0], '{"version":1,"sett', records[1]]));
  assert.match((await page.textContent("#damaged li")) ?? "", /games\.jsonl, line 2/);
  assert.equal(await page.locator("#rows tr").count(), 2);
});

test("a round robin has standings and a table for every two players", async (t) => {
  const games = play(
    "robin.jsonl",
    "builtin:random",
    BOT,
    "builtin:mirror",
    "--sizes",
    "6",
    "--pairs",
    "2",
  );
  const page = await open(t, pageOf(games));
  /** @type {{ players: { name: string }[], standings: { player: number }[] }} */
  const { players, standings } = JSON.parse(tester("report", "robin.jsonl", "--json"));
  assert.deepEqual(
    await page.locator(".comparison .label").allTextContents(),
    standings.map(({ player }) => players[player].name),
  );
  assert.equal(await page.locator(".contest").count(), 3);
  await page.selectOption("#filter-contest", "1");
  assert.equal(await page.locator("#rows tr").count(), 4);
});

test("a page replays 2,000 games of 16×16, and past that says what it keeps", async (t) => {
  const pair = play(
    "large.jsonl",
    BOT,
    BOT,
    "--names",
    "one,other",
    "--sizes",
    "16",
    "--pairs",
    "1",
  );
  for (const { black, white } of pair)
    black.stderr = white.stderr = "a full tail of <error output>\n".repeat(68);
  const games = Array.from({ length: 2100 }, (_, index) => ({
    ...pair[index % 2],
    seed: index >> 1,
  }));

  const page = await open(t, `${pageOf(games.slice(0, 2000))}#game=2000`);
  assert.deepEqual(await shownPoints(page), [pair[1].black.points, pair[1].white.points]);
  const ms = await page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    return Math.round(performance.now());
  });
  t.diagnostic(
    `${(statSync(scratch("games.html")).size / 1e6).toFixed(1)} MB, drawn ${ms} ms after the request`,
  );
  assert.equal(await page.locator('script[id^="game-"]').count(), 2000);
  await page.click("text=All games");
  await page.click("#more");
  assert.equal(await page.locator("#rows tr").count(), 200);
  assert.equal(await page.isVisible("#trimmed"), false);

  const trimmed = await open(t, pageOf(games));
  assert.match(await trimmed.innerText("#trimmed"), /all 2,100 games.* 2,000 most telling/);
  assert.equal(await trimmed.textContent("tfoot td"), "2,100");
});

test("the filters and the order outlast a game, Back and a reload", async (t) => {
  const page = await open(t, pageOf(records));
  await page.selectOption("#filter-size", "8");
  await page.click("#sort-margin");
  const chosen = await listedMargins(page);
  assert.equal(chosen.length, 8);
  for (const leave of [() => page.goBack(), () => page.click("#all-games")]) {
    await page.click("#rows tr");
    await page.waitForSelector("#game");
    await page.reload();
    await leave();
    await page.waitForSelector("#match");
    assert.equal(await page.inputValue("#filter-size"), "8");
    assert.deepEqual(await listedMargins(page), chosen);
  }
});

test("forfeits, draws and unfinished pairs are told apart, in columns that a phone can reach", async (t) => {
  const [game] = records;
  const forfeit = {
    colour: game.black.player === 0 ? "white" : "black",
    cause: "crash",
    detail: "",
  };
  const page = await open(t, pageOf([...records, { ...game, seed: 99, forfeit }]), PHONE);
  assert.equal(await page.textContent("tfoot .forfeits"), "0 : 1");
  assert.match(await page.innerText(".caveat"), /1 game of unfinished pairs/);
  const headings = await page.locator("thead th:visible").allInnerTexts();
  for (const heading of ["Seed", "Played as", "Points"]) assert.ok(headings.includes(heading));
  const spills = (/** @type {Element[]} */ cells) =>
    cells.some((cell) => cell.scrollWidth > cell.clientWidth);
  assert.equal(await page.locator("#rows td").evaluateAll(spills), false);
  const margin = (await page.locator("#rows .margin").first().boundingBox()) ?? assert.fail();
  assert.ok(margin.x + margin.width <= PHONE.viewport.width, "the margin needs no scrolling");
  assert.ok(((await page.locator("#sort-size").boundingBox())?.height ?? 0) >= 44);
  assert.equal(await overflows(page), false);

  const options = ["--opening", "0", "--sizes", "6", "--pairs", "1"];
  const draws = await open(
    t,
    pageOf(play("draws.jsonl", "builtin:mirror", "builtin:mirror", ...options)),
  );
  assert.match(await draws.innerText(".usage"), /CPU time [\d.]+ m?s : .* memory \d+ MB : \d+ MB/);
  assert.equal(await draws.getAttribute(".drawn", "title"), "Drawn: 2 games");
  assert.equal(await draws.locator('.ahead:not([title$=" 0 games"])').count(), 0);
});

test("pairs that repeat earlier ones are mentioned", async (t) => {
  const options = ["--opening", "0", "--sizes", "6", "--pairs", "1"];
  const pair = play("once.jsonl", BOT, "builtin:random", ...options);
  const page = await open(t, pageOf([...pair, ...pair.map((game) => ({ ...game, seed: 99 }))]));
  assert.equal(
    await page.innerText(".caveat"),
    "Repeats, which are no new evidence and are left out: 1 pair.",
  );
});

test("memory is rounded as in `report`", async (t) => {
  const used = records.map((record) => {
    const [black, white] = [record.black, record.white].map((side) => ({ ...side, peak_kb: 7300 }));
    return { ...record, black, white };
  });
  const page = await open(t, pageOf(used));
  assert.match(tester("report", "games.jsonl"), / 7 ?[/:] ?7\b/);
  assert.match(await page.innerText(".usage"), /memory 7 MB : 7 MB/);
});

test("a run has its name and time above its table, in the list and at its games", async (t) => {
  const runs = ["wide", "deep"].flatMap((name) => {
    tester(
      "run",
      "-exec",
      "builtin:random",
      "-seed",
      "1,2",
      "-N",
      "4",
      "--name",
      name,
      "--out",
      name,
    );
    return readRecords(name);
  });
  const page = await open(t, pageOf(runs));
  const title = /(wide|deep), \d+ \w+ \d{4}, \d\d:\d\d$/;
  for (const place of [".contest .run", "#rows .players"]) {
    assert.match(await page.innerText(place), title);
  }
  await page.click("#rows a");
  assert.match(await page.innerText("#game-facts:visible"), title);
});
