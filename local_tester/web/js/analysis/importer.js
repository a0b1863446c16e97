// The ways in: a pasted position, record or link, and a file that is chosen or dropped.

import { readAddress } from "#analysis/address";
import { readRecords } from "#analysis/records";
import { Tree } from "#analysis/tree";
import { showDialog } from "#dialog";
import { announce, button, find, html, isTyping, part } from "#dom";
import { boardName, count, plural, sentence } from "#format";
import { inTurns } from "#notation";

/** @import { Study } from "#analysis/address" */
/** @import { Backend } from "#types" */

/**
 * What a text holds.
 * @typedef {object} Contents
 * @property {{ title: string, study: () => Partial<Study> }[]} choices one at least
 * @property {string} [warning]
 */

const MAX_FILE_MB = 64;
/** Within what the tester's server takes. */
const MAX_POSITIONS_CHARACTERS = 250_000;
/** A menu of more would hold up the page. */
const MAX_CHOICES = 2000;

/**
 * @param {Backend} backend
 * @param {(study: Partial<Study>) => void} load
 */
export function setUpImports(backend, load) {
  /** @param {string} text */
  const read = (text) => contentsOf(text, backend);

  /** @param {Promise<Contents | undefined>} reading */
  async function take(reading) {
    try {
      const contents = await reading;
      const choice = contents && (await choose(contents.choices));
      if (choice) load(choice.study());
      announce("study-problem", contents?.warning ? sentence(contents.warning) : null);
    } catch (error) {
      announce("study-problem", sentence(error));
      part("study-problem").scrollIntoView({ block: "nearest" });
    }
  }

  const input = find("record-file", HTMLInputElement);
  button("paste").addEventListener("click", () => take(askForText(read)));
  button("load").addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files ?? [];
    // Or else the same file could not be chosen twice.
    input.value = "";
    if (file) take(textOf(file).then(read));
  });
  document.addEventListener("paste", (event) => {
    if (part("study").hidden || isTyping(event) || document.querySelector("dialog[open]")) return;
    take(read(event.clipboardData?.getData("text") ?? ""));
  });
  part("study").addEventListener("dragover", (event) => event.preventDefault());
  part("study").addEventListener("drop", (event) => {
    event.preventDefault();
    const [file] = event.dataTransfer?.files ?? [];
    if (file) take(textOf(file).then(read));
  });
}

/** @param {(text: string) => Promise<Contents>} read */
async function askForText(read) {
  const area = html("textarea", { id: "pasted", rows: 8, spellcheck: "false", autocorrect: "off" });
  area.placeholder = "B../.W./...";
  const label = html("label", { for: "pasted" }, "A position, a record, or a link to this board:");
  /** @type {Contents | undefined} */
  let contents;
  const accept = async () => void (contents = await read(area.value));
  return (await showDialog([label, area], "Open", accept)) ? contents : undefined;
}

/**
 * `file.text()` would take UTF-16 for UTF-8.
 * @param {File} file
 * @returns {Promise<string>}
 */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_MB << 20) throw new Error(`a file may hold ${MAX_FILE_MB} MB at most`);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(new Error(`cannot read ${file.name}`));
    reader.readAsText(file);
  });

/**
 * @param {string} text
 * @param {Backend} backend
 * @returns {Promise<Contents>}
 */
async function contentsOf(text, backend) {
  if (/^\s*\{/m.test(text)) return gamesOf(text);
  const link = /#(analyse&\S*)/.exec(text);
  if (link) {
    const study = await readAddress(link[1], backend);
    return { choices: [{ title: "", study: () => study }] };
  }
  if (text.length > MAX_POSITIONS_CHARACTERS) {
    throw new Error(`positions may take ${count(MAX_POSITIONS_CHARACTERS)} characters at most`);
  }
  const choices = (await backend.read(text)).map(({ size, stones }, index) => {
    const opening = inTurns(stones);
    const title = `${index + 1}. ${boardName(size)}, ${plural(opening.length, "stone")}`;
    return { title, study: () => ({ tree: new Tree(size, opening) }) };
  });
  return { choices };
}

/**
 * @param {string} text
 * @returns {Contents}
 */
function gamesOf(text) {
  const { games, damage } = readRecords(text);
  const more = damage.length > 1 ? `; ${plural(damage.length, "line")} are damaged in all` : "";
  const warning = damage.length > 0 ? damage[0] + more : undefined;
  if (games.length === 0) throw new Error(warning);
  const choices = games.map(({ title, size, moves }) => ({
    title,
    study: () => ({ tree: new Tree(size, [], moves) }),
  }));
  return { choices, warning };
}

/** @param {Contents["choices"]} choices */
async function choose(choices) {
  if (choices.length === 1) return choices[0];
  const options = choices.slice(0, MAX_CHOICES).map(({ title }) => new Option(title));
  const menu = html("select", { id: "recorded" }, ...options);
  const which = choices.length > MAX_CHOICES ? `the first ${count(MAX_CHOICES)}` : "these";
  const label = html("label", { for: "recorded" }, `Which of ${which}?`);
  return (await showDialog([label, menu], "Open")) ? choices[menu.selectedIndex] : undefined;
}
