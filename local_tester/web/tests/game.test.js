// The view of one game.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import {
  HOSTILE,
  PHONE,
  SIDEWAYS,
  copy,
  open,
  overflows,
  pageOf,
  pointsOf,
  read,
  readRecords,
  scratch,
  serve,
  shownPoints,
  tester,
} from "./harness.js";

const BOT = "builtin:bot --nodes 10";
tester(
  "match",
  BOT,
  "builtin:random",
  "--sizes",
  "6",
  "--pairs",
  "1",
  "--ms",
  "60000",
  "--out",
  "pair.jsonl",
);
const [record] = readRecords("pair.jsonl");
const stones = [...record.opening, ...record.moves];

test("stepping through a game shows the points of every move, and ends on the record's", async (t) => {
  const page = await open(t, pageOf([record]));
  await page.keyboard.press("Home");
  for (let shown = 1; shown <= stones.length; shown++) {
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await shownPoints(page), pointsOf(stones.slice(0, shown)));
    const [row, col] = stones[shown - 1];
    assert.equal(await page.getAttribute(".last", "data-cell"), String(row * 6 + col));
  }
  assert.deepEqual(await shownPoints(page), [record.black.points, record.white.points]);
});

test("each group is one shape that covers its stones and shows their number", async (t) => {
  tester(
    "match",
    "builtin:random",
    BOT,
    "--sizes",
    "16",
    "--pairs",
    "1",
    "--ms",
    "600000",
    "--out",
    "large.jsonl",
  );
  const page = await open(t, pageOf(readRecords("large.jsonl").slice(0, 1)));
  const groups = await page.locator(".group").evaluateAll((elements) =>
    elements.map((group) => {
      const centres = Array.from(
        { length: 256 },
        (_, cell) => new DOMPoint((cell % 16) + 0.5, (cell >> 4) + 0.5),
      );
      const covered = centres.filter((centre) =>
        group.querySelector("path")?.isPointInFill(centre),
      );
      return { covered: covered.length, label: Number(group.textContent) };
    }),
  );
  for (const { covered, label } of groups) assert.equal(covered, label);
  assert.equal(
    groups.reduce((sum, { covered }) => sum + covered, 0),
    256,
  );
});

test("the slider, the plots and the play button move together", async (t) => {
  const page = await open(t, pageOf([record]));
  const cursors = () =>
    page
      .locator(".cursor")
      .evaluateAll((lines) => lines.map((line) => line.getBoundingClientRect().x));
  await page.locator(".cursor").first().waitFor({ state: "attached" });
  const atEnd = await cursors();
  assert.ok(atEnd.length >= 3);
  await page.fill("#slider", "10");
  assert.ok((await cursors()).every((x, plot) => x < atEnd[plot]));
  const [black, white] = pointsOf(stones.slice(0, 10));
  assert.equal(Number((await page.textContent(".key.ink b"))?.replace("−", "-")), black - white);

  await page
    .locator(".plot svg")
    .first()
    .click({ position: { x: 5, y: 40 } });
  assert.equal(await page.textContent("#counter"), "0 / 36");

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.selectOption("#speed", "10");
  await page.click("#play");
  await page.clock.runFor(950);
  await page.click("#play");
  await page.clock.runFor(1000);
  assert.equal(await page.textContent("#counter"), "10 / 36");
});

test("the link and the position are those of the move on the board", async (t) => {
  const page = await open(t, pageOf([record]));
  await page.fill("#slider", "7");
  const rows = Array.from({ length: 6 }, () => Array(6).fill("."));
  stones.slice(0, 7).forEach(([row, col], index) => (rows[row][col] = "BW"[index % 2]));
  assert.equal(await copy(page, "position"), rows.map((row) => row.join("")).join("/"));
  const linked = await open(t, `${await copy(page, "link")}.`);
  assert.equal(await linked.textContent("#counter"), "7 / 36");
});

test("the copied input is what the bot was sent", async (t) => {
  for (const [seed, limit] of [
    ["1", "20000"],
    ["2", "60000"],
    ["3", "60000"],
    ["4", "60000"],
  ]) {
    const file = `run-${seed}.jsonl`;
    tester(
      "run",
      "-exec",
      BOT,
      "-seed",
      seed,
      "-N",
      "8",
      "-timeLimit",
      limit,
      "-saveAll",
      "saved",
      "--out",
      file,
    );
    const records = readRecords(file);
    const page = await open(t, pageOf(records));
    const button = records[0].black.player === 0 ? "black-input" : "white-input";
    const sent = read(`saved/${seed}.in`);
    assert.equal(await copy(page, button), sent);
    await page.fill("#slider", "9");
    const linesPerTurn = limit === "20000" ? 1 : 2;
    assert.equal(
      await copy(page, button),
      `${sent.split("\n", 1 + 5 * linesPerTurn).join("\n")}\n`,
    );
  }
});

test("the copied input starts with the forced opening", async (t) => {
  const page = await open(t, `${pageOf([record])}#game=1&move=4`);
  const opening = stones
    .slice(0, 4)
    .map(([row, col]) => `stone ${row} ${col}\n`)
    .join("");
  assert.equal(await copy(page, "black-input"), `6\n${opening}clock 60000 0\n-1 -1\n`);
  assert.equal(await copy(page, "white-input"), `6\n${opening}`);
});

test("a review marks the moves that lost most, with the engine's choice", async (t) => {
  // A game of random moves has mistakes to find, however the bot plays.
  const players = ["builtin:random", "builtin:random", "--names", "one,other", "--ms", "60000"];
  tester("match", ...players, "--sizes", "6", "--pairs", "1", "--out", "random.jsonl");
  const games = readRecords("random.jsonl").slice(0, 1);
  const page = await open(t, pageOf(games, "--review", "--review-nodes", "100"));
  await page.waitForSelector("path.line.review");
  assert.equal(await page.isVisible("#review-caveat"), false);
  const entries = page.locator("#mistakes button");
  assert.equal(await page.locator(".plot .mark").count(), await entries.count());
  const [, move, row, col] =
    /Move (\d+):.*◆ (\d),(\d)/.exec((await entries.first().textContent()) ?? "") ?? [];
  await entries.first().click();
  assert.equal(await page.textContent("#counter"), `${move} / 36`);
  assert.equal(
    await page.getAttribute(".advice", "data-cell"),
    String(Number(row) * 6 + Number(col)),
  );

  const before = await copy(page, "position");
  assert.equal(before.replace(/[./]/g, "").length, Number(move) - 1);
  assert.match((await page.getAttribute("#analyse", "href")) ?? "", RegExp(`at=${+move - 1}$`));
  const [, provedFrom] = /from move (\d+)/.exec(await page.innerText("#review-reach")) ?? [];
  for (const text of await entries.allTextContents()) {
    assert.equal(text.includes("≈"), Number(/\d+/.exec(text)) < Number(provedFrom), text);
  }
});

test("names, commands, error output and a forfeit's reason stay text", async (t) => {
  const text = `${HOSTILE}<!--<script><img src=x onerror=alert(1)>`;
  // A command is shown without its folders, so this one has no slash.
  const command = "<img onerror=alert(1)>";
  const hostile = structuredClone(record);
  for (const [index, player] of hostile.players.entries())
    Object.assign(player, { name: text + index, command });
  hostile.black.stderr = text;
  hostile.forfeit = { colour: "black", cause: "crash", detail: text };
  const page = await open(
    t,
    pageOf([hostile, { ...hostile, seed: 99 }, { ...record, size: text }]),
    PHONE,
  );
  assert.equal(await page.textContent(".contest h2"), `${text}0 against ${text}1`);
  assert.ok((await page.textContent("#damaged li"))?.includes(text));
  await page.click("#rows tr");
  await page.waitForSelector("#black-stderr");
  assert.equal(await page.textContent("#black-name"), text + hostile.black.player);
  assert.equal(await page.textContent("#black-command"), command);
  assert.equal(await page.textContent("#black-stderr"), text);
  assert.equal(await page.textContent("#forfeit"), `Black forfeits (crash): ${text}`);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await overflows(page), false);
});

test("the theme follows the system until it is switched, and a reload keeps it", async (t) => {
  const page = await open(t, pageOf([record]), { colorScheme: "dark" });
  const red = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  assert.ok((await red()) < 50);
  await page.click("#theme");
  assert.ok((await red()) > 200);
  await page.reload();
  assert.ok((await red()) > 200);
});

test("the keys work after a click on a control", async (t) => {
  const page = await open(t, pageOf([record]));
  await page.focus("#speed");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await page.textContent("#counter"), "35 / 36");
  await page.click("#first");
  await page.keyboard.press("Space");
  assert.equal(await page.getAttribute("#play", "aria-label"), "Pause");
});

test("“Analyse from here” opens the game at this move", async (t) => {
  const page = await open(t, `${pageOf([record], "--board", await serve(t))}#game=1&move=9`);
  const board = await open(t, (await page.getAttribute("#analyse", "href")) ?? "");
  assert.equal(await copy(board, "position"), await copy(page, "position"));
  assert.equal(await board.locator("#moves button").count(), 36);
});

test("on a phone a swipe over a plot scrolls, a tap seeks, and like names differ", async (t) => {
  const named = structuredClone(record);
  for (const index of [0, 1]) named.players[index].name = `./target/release/bot --width ${index}`;
  const page = await open(t, pageOf([named]), PHONE);
  const plot = page.locator(".plot svg").first();
  await plot.scrollIntoViewIfNeeded();
  const { x, y } = (await plot.boundingBox()) ?? assert.fail();
  const scrolled = await page.evaluate(() => scrollY);
  const screen = await page.context().newCDPSession(page);
  for (const [step, type] of /** @type {const} */ ([
    "touchStart",
    "touchMove",
    "touchMove",
  ]).entries()) {
    const touchPoints = [{ x: x + 100, y: y + 50 - 40 * step }];
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await page.waitForFunction((before) => scrollY > before, scrolled);
  await screen.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] });
  assert.equal(await page.textContent("#counter"), "36 / 36");
  await plot.tap({ position: { x: 5, y: 40 } });
  await page.waitForSelector('#counter:text-is("0 / 36")');

  const ends = page.locator(".side .name span:last-child");
  assert.equal(new Set(await ends.allTextContents()).size, 2);
  assert.ok(
    await ends.evaluateAll((all) => all.every((end) => end.scrollWidth <= end.clientWidth)),
  );
  assert.ok(((await page.locator("#slider").boundingBox())?.height ?? 0) >= 44);

  await page.setViewportSize(SIDEWAYS.viewport);
  const board = (await page.locator("#board").boundingBox()) ?? assert.fail();
  assert.ok(board.y >= 0 && board.y + board.height <= SIDEWAYS.viewport.height);
});

test("a bot's seed, beliefs and standard error are shown move by move, up to its crash", async (t) => {
  const script = `read size; move=0
    while read row col; do
      [ $row = clock ] && continue
      printf '\\033[31mturn %s\\033[0m\\ninfo belief squares:last 9%s\\n' $move $move >&2
      [ $move = 2 ] && { seq 200 >&2; sleep 0.1; exit 1; }
      echo $move 0; move=$((move + 1))
    done`;
  writeFileSync(scratch("crash.sh"), script);
  const players = ["sh crash.sh {seed}", "builtin:mirror", "--opening", "0", "--ms", "60000"];
  tester("match", ...players, "--sizes", "6", "--pairs", "1", "--out", "crash.jsonl");
  const game = readRecords("crash.jsonl").find(({ black }) => black.player === 0);
  const page = await open(t, pageOf([game]));
  assert.equal(await page.textContent("#black-command"), `sh crash.sh ${game.seed}`);
  assert.match(await page.innerText("#white-usage"), /^CPU [\d.]+ m?s · peak memory \d+ MB$/);
  const log = page.locator("#black-stderr");
  assert.match(await log.innerText(), /^turn 0\n[^]*\n200\n$/);
  assert.ok(await log.evaluate((pre) => pre.scrollTop > 0));
  const bars = await page.getAttribute("path.bars.black", "d");
  assert.equal(bars?.match(/M/g)?.length, 3, "the turn that it forfeited has a bar too");

  await page.fill("#slider", "3");
  assert.equal(await log.innerText(), "Move 1: 0,0\nturn 0\n\nMove 3: 1,0\nturn 1\n");
  assert.match(await page.innerText("#move-note"), /believes it plays squares:last \(91%\)/);
  assert.equal(await page.locator(".plot .key b").last().innerText(), "squares:last 91%");
});

test("the page shows whom our bot believes it plays, and how surely, as the bot logged it", async (t) => {
  const players = ["builtin:bot --nodes 30", "builtin:server-liberties --ties first"];
  const options = ["--sizes", "8", "--pairs", "1", "--opening", "0", "--ms", "600000"];
  tester("match", ...players, ...options, "--out", "known.jsonl");
  const game = readRecords("known.jsonl").find(({ black }) => black.player === 0);
  const review = ["--review", "--review-nodes", "1"];
  const judged = await open(t, pageOf([game], ...review), PHONE);
  assert.match(await judged.innerText("#review-reach"), /against liberties:first/);
  assert.equal(await judged.isVisible("#review-caveat"), false);
  const page = await open(t, pageOf([game], ...review, "--assume", "strong"), PHONE);
  assert.ok(await page.isVisible("#review-caveat"));
  const readout = page.locator(".plot", { hasText: "Belief about the opponent" }).locator(".key");
  assert.match(await readout.innerText(), /^Black\s+liberties:first \d+%$/);
  assert.equal(await overflows(page), false);
  for (const move of [1, 5, 63]) {
    const [name, percent] = game.notes[move - 1].belief;
    await page.fill("#slider", String(move));
    const said = name === "none" ? "no known player" : name;
    assert.ok((await page.innerText("#move-note")).endsWith(`plays ${said} (${percent}%)`));
    await page.fill("#slider", String(move + 1));
    assert.equal(await readout.locator("b").innerText(), `${said} ${percent}%`);
  }
});

test("a search to the last cell is a proof only with no belief in a known player", async (t) => {
  tester(
    "match",
    "builtin:random",
    "builtin:mirror",
    "--sizes",
    "6",
    "--pairs",
    "1",
    "--opening",
    "0",
    "--out",
    "beliefs.jsonl",
  );
  const [game] = readRecords("beliefs.jsonl");
  const cells = [...game.moves.keys()];
  game.thoughts = cells.map((index) => ({ depth: index < 2 ? 36 - index : 1 }));
  game.notes = cells.map((index) => ({ belief: index % 2 ? ["squares:last", 97] : ["none", 80] }));
  const page = await open(t, pageOf([game]));
  for (const [move, note] of Object.entries({
    1: /depth 36 · solved · believes it plays no known player \(80%\)/,
    2: /depth 35 · planned to the end · believes it plays squares:last \(97%\)/,
    3: /depth 1 · believes/,
  })) {
    await page.fill("#slider", move);
    assert.match(await page.innerText("#move-note"), note);
  }
});
