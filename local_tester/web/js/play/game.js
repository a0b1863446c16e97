// A game against a bot: what the person does with it, and how it is drawn.

import { addressOf } from "#analysis/address";
import { Tree } from "#analysis/tree";
import { drawBoard } from "#board";
import { Cells } from "#cells";
import { confirmed } from "#dialog";
import { announce, button, find, html, isShortcut, part, scrollToEnd } from "#dom";
import {
  CLASSES,
  COLOURS,
  SIDES,
  cellName,
  count,
  other,
  plainText,
  plural,
  sentence,
  signed,
} from "#format";
import { stonesAfter } from "#groups";
import { serverField, showAddress } from "#location";
import { Session } from "#play/session";
import { SetupForm } from "#play/setup";

/** @import { Backend, Cell, Setup, Start, Table } from "#types" */

/** The browser reads a download after the click that starts it. */
const DOWNLOAD_MS = 60_000;
const STONE_LINES =
  "it is given the stones as “stone” lines, and forfeits if it knows only the contest’s input";

export class PlayedGame {
  #session;
  #form;
  #offer;
  #cells = new Cells(part("cells"), { choose: (cell, byFinger) => this.#choose(cell, byFinger) });
  /** @type {Table | undefined} The one that was drawn last. */
  #table;
  #drawnAt = 0;
  /** @type {Cell | undefined} The cell that a second tap would play. */
  #selected;
  #acceptsUndoRisk = false;

  /**
   * @param {Backend} backend
   * @param {(link: string, isNews: boolean) => void} offer gives the game to the analysis board
   */
  constructor(backend, offer) {
    this.#offer = offer;
    this.#session = new Session(backend, () => this.#draw());
    this.#form = new SetupForm(backend.menu, () => this.#followForm());
    const actions = {
      "new-game": () => this.#start(),
      undo: () => this.#undo(),
      hint: () => this.#askHint(),
      resign: () => this.#resign(),
      save: () => this.#save(),
      retry: () => this.#session.act(() => "open"),
      confirm: () => this.#selected !== undefined && this.#move(this.#selected),
    };
    for (const [id, action] of Object.entries(actions)) {
      button(id).addEventListener("click", action);
    }
    document.addEventListener("keydown", (event) => {
      if (part("table").hidden || !isShortcut(event) || this.#form.hasFocus) return;
      const id = { u: "undo", h: "hint" }[event.key.toLowerCase()];
      if (id) button(id).click();
      this.#cells.steer(event);
    });
    this.#session.act(() => "open");
  }

  /** @param {string} [server] one that the address describes */
  async open(server) {
    if (server === undefined) return;
    await this.#session.act(() => false);
    if (server === this.#table?.setup.description) return;
    this.#form.describe(server);
    this.#followForm();
  }

  /** @param {Start} start */
  async playFrom(start) {
    await this.#session.act(() => false);
    this.#form.startFrom(start);
    this.#start();
  }

  get #mayMove() {
    return this.#table?.turn === "person" && (this.#session.awaited ?? "hint") === "hint";
  }

  /**
   * @param {Cell} cell
   * @param {boolean} byFinger
   */
  #choose(cell, byFinger) {
    if (!this.#mayMove) return;
    const isTaken = this.#table?.moves.includes(cell);
    const mayBeASlip = byFinger && this.#cells.areSmall && cell !== this.#selected;
    if (!isTaken && !mayBeASlip) return this.#move(cell);
    this.#selected = isTaken ? undefined : cell;
    this.#draw();
  }

  /** @param {Cell} cell */
  #move(cell) {
    const us = Math.round(1000 * (performance.now() - this.#drawnAt));
    if (this.#mayMove) this.#session.act(() => ({ move: { cell, us } }));
  }

  /** While the person has done nothing in a game, it is whatever the form says. */
  #followForm() {
    const setup = this.#form.read();
    const isFree = (/** @type {Table | undefined} */ table) => !table || isUntouched(table);
    if (isFree(this.#table) && !this.#needsStoneLines(setup)) {
      this.#session.act((table) => isFree(table) && { new: setup });
    }
  }

  /** @param {Setup} setup */
  #needsStoneLines({ opponent, opening }) {
    return this.#form.isOwn(opponent) && opening.length > 0;
  }

  async #start() {
    const [setup, table] = [this.#form.read(), this.#table];
    const warnings = [
      table?.canUndo && table.turn !== "over" && "The game in progress will be lost.",
      this.#needsStoneLines(setup) && `To start your bot here, ${STONE_LINES}.`,
    ].filter(Boolean);
    if (warnings.length > 0 && !(await confirmed(warnings.join(" "), "New game"))) return;
    this.#acceptsUndoRisk = false;
    await this.#session.act(() => ({ new: setup }));
    if (this.#session.problem) return;
    scrollTo(0, 0);
    this.#cells.focus();
  }

  async #undo() {
    if (this.#form.isOwn(this.#table?.setup.opponent) && !this.#acceptsUndoRisk) {
      const warning =
        "The protocol has no undo, so your bot is started again and fed your moves. " +
        `If it does not repeat its own, ${STONE_LINES}.`;
      this.#acceptsUndoRisk = await confirmed(warning, "Undo");
      if (!this.#acceptsUndoRisk) return;
    }
    this.#session.act((table) => table?.canUndo && "undo");
  }

  async #resign() {
    if (!(await confirmed("Resign this game?", "Resign"))) return;
    this.#session.act((table) => table?.turn !== "over" && "resign");
  }

  async #askHint() {
    await this.#session.askHint();
    const { hint } = this.#session;
    if (hint) this.#cells.focus(hint.moves[0]);
  }

  async #save() {
    const warning =
      "This game is not over, so its record counts as resigned by you. In view and report, a " +
      "later save that goes on from it takes its place, and any other is kept beside it.";
    if (this.#table?.turn !== "over" && !(await confirmed(warning, "Save"))) return;
    const href = URL.createObjectURL(new Blob([this.#table?.record ?? ""]));
    html("a", { href, download: "pseudotonga-game.jsonl" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }

  /** @param {Table} table */
  #status({ setup, moves, points, turn, forfeit, resigned }) {
    const { awaited, hint } = this.#session;
    const lead = points[setup.side] - points[other(setup.side)];
    const name = (/** @type {Cell} */ cell) => cellName(cell, setup.size);
    if (resigned) return "You resigned.";
    if (forfeit !== null) return "Your opponent forfeits.";
    if (turn === "over" && lead === 0) return "A draw.";
    if (turn === "over") {
      return `You ${lead > 0 ? "win" : "lose"} by ${plural(Math.abs(lead), "point")}.`;
    }
    if (turn === "bot") {
      return awaited ? "Your opponent is thinking…" : "Your opponent has yet to move.";
    }
    if (awaited === "hint") return "Looking for a hint…";
    if (hint) {
      const outlook = hint.exact ? "With best play" : "Expected";
      return `Try ◆ ${name(hint.moves[0])}. ${outlook}: ${signed(hint.margin)} for you.`;
    }
    if (this.#selected !== undefined) return `Tap ${name(this.#selected)} again to play it.`;
    const last = moves.slice(setup.opening.length).at(-1);
    return last === undefined
      ? "Your move."
      : `${COLOURS[other(setup.side)]} played ${name(last)}. Your move.`;
  }

  #draw() {
    const { table, awaited, hint } = this.#session;
    if (table && table !== this.#table) this.#turnTo(table);
    part("table").ariaBusy = String(awaited !== undefined);
    this.#drawProblem();
    button("retry").hidden = awaited !== undefined || (table?.turn ?? "bot") !== "bot";
    button("confirm").hidden = this.#selected === undefined;
    button("undo").disabled = !table?.canUndo;
    button("hint").disabled = table?.turn !== "person" || awaited !== undefined;
    button("resign").disabled = (table?.turn ?? "over") === "over";
    button("save").disabled = !table;
    if (!table) {
      drawBoard(part("board"), this.#form.read().size, []);
      part("status").textContent = awaited ? "Loading the engine…" : "The engine is not there.";
      return;
    }
    drawBoard(part("board"), table.setup.size, table.moves, hint?.moves[0]);
    this.#cells.select(this.#selected);
    button("confirm").textContent = `Play ${cellName(this.#selected ?? 0, table.setup.size)}`;
    part("status").textContent = this.#status(table);
    if (awaited !== "action") this.#form.entitle(isUntouched(table) ? table.setup : undefined);
  }

  /** The fault of a description stands under it, where it can be mended. */
  #drawProblem() {
    const { problem, refused } = this.#session;
    const text = problem ? sentence(problem) : null;
    const isDescribed = typeof refused === "object" && "new" in refused && refused.new.description;
    announce("problem", isDescribed ? null : text);
    announce("description-problem", isDescribed ? text : null);
    if (text)
      part(isDescribed ? "description-field" : "problem").scrollIntoView({ block: "nearest" });
  }

  /** @param {Table} table */
  #turnTo(table) {
    const { setup, menu, moves, turn, forfeit, stderr } = table;
    const before = this.#table;
    [this.#table, this.#selected, this.#drawnAt] = [table, undefined, performance.now()];
    const isNewMenu = this.#form.offer(menu);
    const news = "The tester has been started with other opponents. Your game is kept.";
    if (isNewMenu || isUntouched(table)) announce("news", isUntouched(table) ? null : news);
    if (!before) this.#form.fill(setup);
    this.#cells.show(setup.size, stonesAfter(setup.size, moves));
    part("cells").dataset.stone = turn === "person" ? CLASSES[setup.side] : "";
    drawSides(table);
    announce("forfeit", forfeit && sentence(`it ${forfeit}`));
    announce("stderr", forfeit === null ? null : plainText(stderr));
    scrollToEnd(part("stderr"));

    const link = analysisLinkOf(table);
    find("analyse", HTMLAnchorElement).href = link;
    const hasMoves = moves.length > setup.opening.length;
    this.#offer(link, hasMoves && before !== undefined && link !== analysisLinkOf(before));
    const address = setup.description
      ? `#play&${serverField("server", setup.description)}`
      : "#play";
    find("play-tab", HTMLAnchorElement).href = address;
    const hasOtherServer = before && before.setup.description !== setup.description;
    if (hasOtherServer && !part("table").hidden) showAddress(address);
  }
}

/** @param {Table} table */
const isUntouched = ({ canUndo, turn }) => !canUndo && turn !== "over";

/** @param {Table} table */
function analysisLinkOf({ setup: { size, opening, side }, moves, server }) {
  const tree = new Tree(size, opening, moves.slice(opening.length));
  return addressOf({ tree, assume: server ?? "strong", side: other(side) });
}

/** @param {Table} table */
function drawSides({ setup, points, turn }) {
  for (const side of SIDES) {
    const [mine, colour] = [side === setup.side, CLASSES[side]];
    const note = mine ? COLOURS[side] : setup.description || setup.strength;
    part(`${colour}-name`).replaceChildren(html("span", {}, mine ? "You" : setup.opponent));
    part(`${colour}-name`).title = mine ? "" : setup.opponent;
    part(`${colour}-note`).textContent = part(`${colour}-note`).title = note;
    part(`${colour}-points`).textContent = count(points[side]);
    part(`${colour}-card`).classList.toggle("to-move", turn === (mine ? "person" : "bot"));
  }
}
