// How the tests work the page for playing and analysing.

import assert from "node:assert/strict";

import { answer, copy, readRecords, scratch } from "./harness.js";

/** @import { Page } from "playwright-core" */

export const ENDGAME = "BW../BWW./B.../....";

/**
 * Waits until it is the person's turn, or the game is over.
 * @param {Page} page
 */
export const idle = (page) => page.waitForSelector('#table[aria-busy="false"]');

/** @param {Page} page */
export const stones = (page) => page.locator("#cells button:not(.empty)").count();

/**
 * @param {Page} page
 * @param {string} status a part of it
 */
export const says = (page, status) => page.waitForSelector(`#status:has-text("${status}")`);

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function click(page, selector) {
  await idle(page);
  await page.click(selector);
  await idle(page);
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices
 */
export async function start(page, choices) {
  await idle(page);
  for (const [id, value] of Object.entries(choices)) await page.selectOption(`#${id}`, value);
  await page.click("#new-game");
  await page.waitForSelector("#cells button:focus");
  await idle(page);
}

/**
 * @param {Page} page
 * @param {string} file
 * @param {boolean} isUnfinished
 */
export async function save(page, file, isUnfinished = false) {
  const download = page.waitForEvent("download");
  await page.click("#save");
  if (isUnfinished) assert.match(await answer(page, "Save"), /counts as resigned/);
  await (await download).saveAs(scratch(file));
  return readRecords(file)[0];
}

/**
 * Waits until the analysis board has read its address.
 * @param {Page} page
 */
export const opened = (page) => page.waitForSelector('#study[aria-busy="false"]');

/**
 * Waits until the engine has stopped, with something to show.
 * @param {Page} page
 */
export const settled = (page) =>
  page.waitForSelector('#engine[aria-busy="false"] #lines button:enabled');

/**
 * A cell of the analysis board.
 * @param {Page} page
 * @param {number} number
 */
export const cell = (page, number) => page.locator("#study-cells button").nth(number);

/**
 * The tree of the analysis board, as its link has it.
 * @param {Page} page
 */
export const moves = async (page) => new URLSearchParams(await copy(page, "link")).get("moves");

/**
 * The numbers that stand on the cells.
 * @param {Page} page
 * @param {string} kind
 * @returns {Promise<Record<string, number>>}
 */
export const marks = (page, kind) =>
  page
    .locator(`#marks ${kind}`)
    .evaluateAll((all) =>
      Object.fromEntries(
        all.map((mark) => [mark.dataset.cell, parseInt(mark.textContent.replace("−", "-"))]),
      ),
    );

/**
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await page.click("#paste");
  await page.fill("#pasted", text);
  await answer(page, "Open");
}
