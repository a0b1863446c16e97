// The analysis board: a tree of variations, and the engine's opinion of the position that is shown.

import { STRONG, addressOf, readAddress } from "#analysis/address";
import { Editor } from "#analysis/editor";
import { Findings } from "#analysis/findings";
import { TreeHistory } from "#analysis/history";
import { setUpImports } from "#analysis/importer";
import { drawMoves } from "#analysis/move-list";
import { Overlay } from "#analysis/overlay";
import { Settings } from "#analysis/settings";
import { Thinker } from "#analysis/thinker";
import { Tree } from "#analysis/tree";
import { drawStones } from "#board";
import { Cells } from "#cells";
import { copyOnClick } from "#clipboard";
import { announce, button, find, isOnControl, isShortcut, isTyping, part, select } from "#dom";
import { CLASSES, SIDES, cellName, count, mover, other, sentence, signed } from "#format";
import { pointsOf, stonesAfter } from "#groups";
import { keepAddress, showAddress } from "#location";
import { notationOf } from "#notation";

/** @import { Study } from "#analysis/address" */
/** @import { Backend, Cell, Start } from "#types" */

const LONG_STEP = 10;

export class AnalysisBoard {
  #backend;
  #tree = new Tree(8);
  #history = new TreeHistory();
  #thinker;
  #settings = new Settings(
    () => this.#changed(),
    () => this.#toMove,
  );
  #editor = new Editor(
    () => this.#changed(),
    (opening) => this.#load({ tree: new Tree(this.#tree.size, opening) }),
    () => this.#address,
  );
  #overlay = new Overlay();
  #listener = {
    choose: (/** @type {Cell} */ cell, /** @type {boolean} */ byFinger) =>
      this.#choose(cell, byFinger),
    point: (/** @type {Cell | undefined} */ cell = undefined) => this.#overlay.point(cell),
  };
  #cells = new Cells(part("study-cells"), this.#listener);
  #findings = new Findings({ ...this.#listener, adopt: (moves) => this.#adopt(moves) });
  /** @type {string | undefined} The address that is being read. */
  #reading;
  #wasOpened = false;
  #isPaused = false;

  /**
   * @param {Backend} backend
   * @param {(start: Start) => void} playFrom
   */
  constructor(backend, playFrom) {
    this.#backend = backend;
    this.#thinker = new Thinker(backend, () => this.#drawFindings());
    /** @type {Record<string, (event: MouseEvent) => void>} */
    const actions = {
      "study-first": () => this.#edit((tree) => tree.go(tree.root)),
      "study-back": () => this.#edit((tree) => tree.step(-1)),
      "study-forward": () => this.#edit((tree) => tree.step(1)),
      "study-last": () => this.#edit((tree) => tree.toEnd()),
      "study-confirm": () => this.#choose(/** @type {Cell} */ (this.#overlay.selected), false),
      "study-undo": () => this.#show(this.#history.undo(this.#tree)),
      "study-redo": () => this.#show(this.#history.redo(this.#tree)),
      promote: () => this.#rework((tree) => tree.promote()),
      // The second click of a double click would take the move before as well.
      prune: ({ detail }) => detail < 2 && this.#rework((tree) => tree.prune()),
      think: () => this.#toggleEngine(),
      "set-up": () => this.#editor.edit(this.#stones),
      "play-from": () => playFrom(this.#start()),
    };
    for (const [id, action] of Object.entries(actions)) {
      button(id).addEventListener("click", action);
    }
    select("new-board").addEventListener("change", () => {
      this.#load({ tree: new Tree(Number(select("new-board").value)) });
      select("new-board").value = "";
    });
    copyOnClick("copy-position", () => this.#position);
    copyOnClick("copy-link", () => new URL(this.#address, location.href).href);
    setUpImports(backend, (study) => this.#load(study));
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  /**
   * An address that cannot be read leaves the board as it was, and stays there to be mended.
   * @param {string} hash without its `#`
   */
  async open(hash) {
    this.close();
    this.#reading = hash;
    this.#refresh();
    const study = await readAddress(hash, this.#backend).catch(sentence);
    if (this.#reading !== hash) return;
    this.#reading = undefined;
    if (typeof study === "string") {
      announce("study-problem", `This address cannot be read. ${study}`);
      return this.#refresh();
    }
    this.#settings.assumption = study;
    if (this.#wasOpened) this.#history.note(this.#tree, study.tree);
    this.#tree = study.tree;
    this.#editor.resume();
    this.#show(study.tree);
  }

  close() {
    this.#reading = undefined;
    this.#thinker.stop();
    keepAddress();
  }

  /**
   * Lets the tab lead to the game in hand, unless the board holds later work.
   * @param {string} link
   * @param {boolean} isNews whether the game has just changed
   */
  offer(link, isNews) {
    if (this.#wasOpened && (!isNews || this.#editor.stones)) return;
    find("analyse-tab", HTMLAnchorElement).href = link;
  }

  get #toMove() {
    return mover(this.#tree.current.stones.length);
  }

  get #stones() {
    return stonesAfter(this.#tree.size, this.#tree.current.stones);
  }

  get #position() {
    return notationOf(this.#tree.size, this.#tree.current.stones);
  }

  get #address() {
    return addressOf({ tree: this.#tree, ...this.#settings.assumption });
  }

  get #isFull() {
    return this.#tree.current.stones.length === this.#tree.size ** 2;
  }

  /** @returns {Start} */
  #start() {
    const { assume, side } = this.#settings.assumption;
    const { size, current } = this.#tree;
    const person = assume === STRONG ? this.#toMove : other(side);
    return { size, opening: current.stones, side: person, server: this.#settings.server };
  }

  /** @param {Partial<Study>} study */
  #load({ tree = this.#tree, ...assumption }) {
    this.#leaveForBack(() => {
      this.#settings.assumption = { ...this.#settings.assumption, ...assumption };
      this.#history.note(this.#tree, tree);
      this.#editor.edit(undefined);
      this.#show(tree);
    });
    scrollTo(0, 0);
  }

  /** @param {(tree: Tree) => void} edit one that loses something */
  #rework(edit) {
    this.#leaveForBack(() => this.#edit(edit));
  }

  /**
   * Makes a change, and keeps what was before it in the browser's history.
   * @param {() => void} change
   */
  #leaveForBack(change) {
    history.replaceState(null, "", this.#address);
    change();
    history.pushState(null, "", this.#address);
  }

  /** @param {(tree: Tree) => void} edit */
  #edit(edit) {
    const before = this.#tree.copy();
    edit(this.#tree);
    this.#history.note(before, this.#tree);
    this.#show(this.#tree);
  }

  /** @param {Tree} tree */
  #show(tree) {
    this.#tree = tree;
    announce("study-problem", null);
    this.#changed();
  }

  /**
   * @param {Cell} cell
   * @param {boolean} byFinger
   */
  #choose(cell, byFinger) {
    if (this.#editor.stones) return this.#editor.touch(cell);
    const isTaken = this.#tree.current.stones.includes(cell);
    if (!isTaken && (!byFinger || cell === this.#overlay.selected)) {
      return this.#edit((tree) => tree.play(cell));
    }
    this.#overlay.selected = isTaken ? undefined : cell;
    this.#drawFindings();
  }

  /**
   * Adds a line to the tree, to be stepped through.
   * @param {Cell[]} moves
   */
  #adopt(moves) {
    this.#edit((tree) => {
      moves.forEach((cell) => tree.play(cell));
      tree.step(1 - moves.length);
    });
  }

  #toggleEngine() {
    this.#isPaused = this.#thinker.isThinking;
    // A search that has run its course is taken up again for longer.
    if (!this.#isPaused && this.#thinker.report?.done) this.#settings.thinkLonger();
    this.#changed();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isElsewhere = part("study").hidden || this.#editor.stones || event.defaultPrevented;
    if (isElsewhere || isTyping(event)) return;
    const key = event.key.toLowerCase();
    const action =
      event.ctrlKey || event.metaKey ? editKey(key, event) : this.#plainKey(key, event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  /**
   * @param {string} key
   * @param {KeyboardEvent} event
   */
  #plainKey(key, event) {
    if (!isShortcut(event) || this.#settings.hasFocus) return;
    if (isOnControl(event) && [" ", "enter"].includes(key)) return;
    const step = event.shiftKey ? LONG_STEP : 1;
    const best = this.#thinker.report?.lines[0]?.moves[0];
    return {
      arrowleft: () => this.#edit((tree) => tree.step(-step)),
      arrowright: () => this.#edit((tree) => tree.step(step)),
      arrowup: () => this.#edit((tree) => tree.cross(-1)),
      arrowdown: () => this.#edit((tree) => tree.cross(1)),
      home: () => button("study-first").click(),
      end: () => button("study-last").click(),
      delete: () => event.repeat || button("prune").click(),
      " ": () => button("think").click(),
      enter: () => this.#cells.focus(best),
      b: () => best !== undefined && this.#choose(best, false),
      p: () => this.#settings.toggleOverlay("policy"),
      o: () => this.#settings.toggleOverlay("owners"),
    }[key];
  }

  /** Follows a change of the position or of the settings. */
  #changed() {
    [this.#wasOpened, this.#reading] = [true, undefined];
    this.#refresh();
    find("analyse-tab", HTMLAnchorElement).href = this.#address;
    showAddress(this.#address);
  }

  #refresh() {
    const [tree, { assume, side }] = [this.#tree, this.#settings.assumption];
    const opponentMoves = assume !== STRONG && side === this.#toMove;
    const query = { position: this.#position, assume, opponentMoves };
    const mayThink = !(this.#isPaused || this.#isFull || this.#editor.stones || this.#reading);
    const limits = this.#settings.limits(tree.size);
    this.#thinker.attend({ ...query, ...limits }, tree.current.stones, mayThink);
    this.#overlay.forgetCells();
    part("study").ariaBusy = String(this.#reading !== undefined);
    this.#drawPosition();
    this.#drawFindings();
    drawMoves(part("moves"), tree, (node) => this.#edit(() => tree.go(node)));
  }

  #drawPosition() {
    const { size, root, current, isOnMainLine } = this.#tree;
    const isEditing = this.#editor.stones !== undefined;
    const stones = this.#editor.stones ?? this.#stones;
    const last = isEditing || current === root ? undefined : current.stones.at(-1);
    drawStones(part("study-board"), size, stones, { last });
    const toMove = isEditing || this.#isFull ? undefined : this.#toMove;
    part("study-cells").dataset.stone = toMove === undefined ? "" : CLASSES[toMove];
    const points = pointsOf(size, stones);
    for (const side of SIDES) {
      const colour = CLASSES[side];
      part(`study-${colour}-points`).textContent = count(points[side]);
      part(`study-${colour}`).classList.toggle("to-move", side === toMove);
      part(`study-${colour}-note`).textContent = this.#settings.describe(side, side === toMove);
    }
    for (const id of ["study-first", "study-back", "prune"]) button(id).disabled = !current.parent;
    for (const id of ["study-forward", "study-last"])
      button(id).disabled = !current.children.length;
    button("study-undo").disabled = !this.#history.canUndo;
    button("study-redo").disabled = !this.#history.canRedo;
    button("promote").disabled = isOnMainLine;
    button("play-from").disabled = this.#isFull;
  }

  #drawFindings() {
    const { size, current } = this.#tree;
    const { report, isThinking, problem } = this.#thinker;
    this.#findings.show(size, current.stones, report);
    this.#findings.showPlan(size, current.stones, report, this.#settings.server !== undefined);
    this.#overlay.show(size, current.stones.length, this.#editor.stones ? undefined : report);
    this.#cells.show(size, this.#editor.stones ?? this.#stones, (cell) => {
      const line = this.#overlay.lineFrom(cell);
      return line && `empty, ${line.exact ? "proved" : "about"} ${signed(line.margin)}`;
    });
    const { selected } = this.#overlay;
    this.#cells.select(selected);
    button("study-confirm").disabled = selected === undefined;
    button("study-confirm").textContent = `Play ${cellName(selected ?? 0, size)}`;

    part("engine").ariaBusy = String(isThinking || this.#reading !== undefined);
    this.#settings.showProblem(problem ?? null);
    const moves = size ** 2 - current.stones.length;
    const isSolved = report?.lines.every((line) => line.exact && line.moves.length === moves);
    button("think").textContent = isThinking ? "Stop" : report?.done ? "Think longer" : "Think";
    button("think").disabled = this.#isFull || Boolean(report?.done && isSolved);
  }
}

/**
 * What a key does with Ctrl, or with a Mac's Command.
 * @param {string} key
 * @param {KeyboardEvent} event
 */
function editKey(key, { shiftKey }) {
  const id = { z: shiftKey ? "study-redo" : "study-undo", y: "study-redo" }[key];
  return id && (() => button(id).click());
}
