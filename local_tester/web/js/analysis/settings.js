// The controls that say whom the engine assumes, how much it does, and what stands on the cells.

import { STRONG } from "#analysis/address";
import { announce, find, part, radioValue, select } from "#dom";
import { boardName, other } from "#format";
import { SIZES } from "#notation";

/** @import { Side } from "#types" */

const SERVERS = ["liberties", "contacts", "boundary", "squares"];
const LISTED = RegExp(`^(${SERVERS.join("|")})(?::(first|last|random))?$`);
const PLAYERS = [STRONG, "shallow"];
/** In the menu of opponents, the server that is typed. */
const DESCRIBED = "described";
/** Up to this size a search can afford a margin for every move, and the cells have room for it. */
const SMALL_BOARD = 8;
const LINES_ON_A_LARGE_BOARD = 16;
/** Against a server each candidate takes a plan of its own. */
const PLANS = 5;

export class Settings {
  #description = find("assumed-description", HTMLInputElement);
  /** Whether the last change was to the description. */
  #wasJustTyped = false;

  /**
   * @param {() => void} changed
   * @param {() => Side} toMove
   */
  constructor(changed, toMove) {
    select("assume").append(
      ...SERVERS.map((name) => new Option(`Server: ${name}`, name)),
      new Option("Describe a server", DESCRIBED),
    );
    select("new-board").append(...SIZES.map((size) => new Option(boardName(size), String(size))));
    select("assume").addEventListener("change", () => {
      // The menu of sides is still hidden if no opponent was assumed until now.
      if (part("assumed-side-field").hidden) select("assumed-side").value = String(other(toMove()));
    });
    part("settings").addEventListener("change", ({ target }) => {
      this.#wasJustTyped = target === this.#description;
      this.#offerDetails();
      changed();
    });
  }

  get assumption() {
    const name = select("assume").value;
    const listed = SERVERS.includes(name) ? `${name}:${select("ties").value}` : name;
    return {
      assume: name === DESCRIBED ? this.#description.value.trim() : listed,
      side: /** @type {Side} */ (Number(select("assumed-side").value)),
    };
  }

  set assumption({ assume, side }) {
    const [, server, ties = "random"] = LISTED.exec(assume) ?? [];
    const name = PLAYERS.includes(assume) ? assume : (server ?? DESCRIBED);
    this.#wasJustTyped = false;
    select("assume").value = name;
    if (server) select("ties").value = ties;
    if (name === DESCRIBED) this.#description.value = assume;
    select("assumed-side").value = String(side);
    this.#offerDetails();
  }

  /** The description of the opponent, if it is a server. */
  get server() {
    const { assume } = this.assumption;
    return PLAYERS.includes(assume) ? undefined : assume;
  }

  /** Radio buttons need the arrow keys for themselves. */
  get hasFocus() {
    return part("overlays").contains(document.activeElement);
  }

  /** @param {number} size */
  limits(size) {
    const bySize = size <= SMALL_BOARD ? size ** 2 : LINES_ON_A_LARGE_BOARD;
    const usual = this.server === undefined ? bySize : PLANS;
    return { lines: Number(select("breadth").value) || usual, ms: Number(select("time").value) };
  }

  thinkLonger() {
    const menu = select("time");
    menu.selectedIndex = Math.min(menu.selectedIndex + 1, menu.length - 1);
  }

  /** @param {string} name */
  toggleOverlay(name) {
    part(`overlay-${radioValue("overlay") === name ? "margins" : name}`).click();
  }

  /**
   * @param {Side} side
   * @param {boolean} isToMove
   */
  describe(side, isToMove) {
    const { assume, side: assumed } = this.assumption;
    const notes = [isToMove && "to move", assume !== STRONG && side === assumed && assume];
    return notes.filter(Boolean).join(" · ");
  }

  /**
   * Says why the search failed. The fault of a description that was just typed stands under it.
   * @param {string | null} problem
   */
  showProblem(problem) {
    announce("engine-problem", this.#wasJustTyped ? null : problem);
    announce("assumed-problem", this.#wasJustTyped ? problem : null);
    if (problem && document.activeElement === this.#description) {
      part("assumed-description-field").scrollIntoView({ block: "nearest" });
    }
  }

  #offerDetails() {
    part("ties-field").hidden = !SERVERS.includes(select("assume").value);
    part("assumed-side-field").hidden = select("assume").value === STRONG;
    part("assumed-description-field").hidden = select("assume").value !== DESCRIBED;
  }
}
