// What only the static site has to show: its size, its engine's moves, and its loading.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { click, says, stones } from "./app.js";
import { host, open, readRecords, siteFile, tester } from "./harness.js";

/** With so few the messages to the Worker outweigh the search, so only a run with more is timed. */
const NODES = Number(process.env.NODES ?? 30);

test("the site is under 500 kB gzipped, and makes a first move", { timeout: 60_000 }, async (t) => {
  const files = ["index.html", "engine.wasm"].map((name) => gzipSync(siteFile(name)));
  const bytes = Buffer.concat(files).length;
  assert.ok(bytes < 500_000);
  t.diagnostic(`${Math.round(bytes / 1000)} kB gzipped`);
  for (const strength of ["First game", "20 s a game"]) {
    const page = await open(t, (await host(t)).address);
    await page.waitForSelector("#cells .empty");
    // From outside the page, the clicks and the polling would take longer than the move.
    const ms = await page.evaluate(async (strength) => {
      const { button, part, select } = await import("#dom");
      [select("side").value, select("strength").value] = ["1", strength];
      button("new-game").click();
      while (!part("status").textContent.includes("Black played")) {
        await new Promise(requestAnimationFrame);
      }
      return Math.round(performance.now());
    }, strength);
    t.diagnostic(`${strength}: the first move ${ms} ms after the request`);
  }
});

// The bot plans against the one, and against the other it searches and solves.
for (const [index, opponent] of ["server-liberties --ties first", "novice --slips 20"].entries()) {
  test(`at fixed nodes it plays the native bot's moves against ${opponent}`, async (t) => {
    const page = await open(t, (await host(t)).address);
    // The second of the tunable's values stands for AVX2.
    const players = [`builtin:bot --nodes ${NODES} --set instructions=1`, `builtin:${opponent}`];
    const options = ["--opening", "0", "--pairs", "1", "--ms", "600000", "--threads", "1"];
    const engine = await page.evaluateHandle(
      async () => new (await import("#backend/engine")).Engine(),
    );
    // The Worker starts, and the browser optimises its code, in the game that is longest.
    for (const size of [16, 14, 12, 10, 8, 6]) {
      const file = `${size}-${index}.jsonl`;
      tester("match", ...players, ...options, "--sizes", String(size), "--out", file);
      // On each size the bot is Black against one opponent and White against the other.
      const side = (size / 2 + index) % 2;
      const record = readRecords(file).find(({ black }) => black.player === side);
      /** @type {number[]} */
      const moves = record.moves.map((/** @type {number[]} */ [row, col]) => row * size + col);
      const turn = { mind: { bot: NODES }, seed: record.seed, size, moves };
      const { played, ms } = await page.evaluate(
        async ({ engine, turn, side }) => {
          const [played, start] = [[...turn.moves], performance.now()];
          for (let index = side; index < played.length; index += 2) {
            const request = { turn: { ...turn, moves: turn.moves.slice(0, index) } };
            played[index] = (await engine.run(request, new AbortController().signal)).cell;
          }
          return { played, ms: performance.now() - start };
        },
        { engine, turn, side },
      );
      assert.deepEqual(played, moves, `${size}×${size}`);
      const nativeMs = record[["black", "white"][side]].used_us / 1000;
      if (process.env.NODES)
        t.diagnostic(`${size}×${size}: ${(nativeMs / ms).toFixed(2)} of the speed with AVX2`);
    }
  });
}

test("it plays and analyses on the smallest and an odd board", async (t) => {
  const { address } = await host(t);
  const page = await open(t, address);
  for (const size of [2, 15]) {
    await page.goto(`${address}#analyse&size=${size}`);
    await page.waitForSelector(`#study-board[data-size="${size}"] .value`);
    await page.click("#play-from");
    if (size > 2) await page.click("dialog .primary");
    await click(page, `#board[data-size="${size}"] .empty`);
    await page.waitForSelector("#status:has-text('White played')");
  }
});

test("a tab's stored game of version 1 goes on, and a damaged one gives way to a new game", async (t) => {
  const stored =
    '{"setup":{"size":4,"opening":[0,5],"side":0,"opponent":"bot","strength":"Gentle"},' +
    '"seed":7,"turns":[{"cell":1,"us":900},{"cell":15,"us":80}],"resigned":false}';
  const page = await open(t, (await host(t)).address);
  for (const [game, empty] of /** @type {const} */ ([
    [stored, 12],
    [stored.replace("15", "16"), 64],
    [stored.slice(0, 50), 64],
  ])) {
    await says(page, "Your move");
    await page.evaluate((game) => sessionStorage.setItem("pseudotonga-game-1", game), game);
    await page.reload();
    await page.waitForSelector("#status:has-text('Your move')");
    assert.equal(await page.locator("#cells .empty").count(), empty);
  }
});

test("a missing or damaged engine is named, and the board still works", async (t) => {
  for (const [content, cause] of [
    [undefined, "Cannot load"],
    ["no module", "is damaged"],
  ]) {
    const { address } = await host(t, { "engine.wasm": content });
    const page = await open(t, `${address}#analyse`, { refusals: true });
    await page.locator("#engine-problem", { hasText: cause }).waitFor();
    await page.click("#study-cells .empty");
    assert.equal(await page.locator("#moves button").count(), 1);
  }
});

test("a slow download of the engine is called that", async (t) => {
  const page = await open(t, (await host(t)).address);
  await click(page, "#cells .empty");
  const download = new Promise((resolve) => page.route("**/engine.wasm", resolve));
  await page.reload();
  await says(page, "Loading the engine");
  await (await download).continue();
  await says(page, "Your move");
  assert.equal(await stones(page), 2);
});
