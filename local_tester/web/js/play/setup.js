// The form that chooses a game.

import { find, part, select } from "#dom";
import { boardName, plural } from "#format";
import { SIZES } from "#notation";

/** @import { Cell, Menu, Setup, Side, Start } from "#types" */

/** In the menu of boards, the position that the analysis board handed over. */
const POSITION = "position";
const FIRST_SIZE = 8;

export class SetupForm {
  /** @type {Menu} */
  #menu = { opponents: [] };
  #position = { size: 0, opening: /** @type {Cell[]} */ ([]) };
  #description = find("description", HTMLInputElement);

  /**
   * @param {Menu} menu
   * @param {() => void} changed
   */
  constructor(menu, changed) {
    select("size").append(...SIZES.map((size) => new Option(boardName(size), String(size))));
    select("size").value = String(FIRST_SIZE);
    select("opponent").addEventListener("change", () => this.#offerStrengths());
    select("strength").addEventListener("change", () => this.#explain());
    part("setup").addEventListener("change", changed);
    this.offer(menu);
  }

  /** Its menus need the arrow keys for themselves. */
  get hasFocus() {
    return part("setup").querySelector("select:focus") !== null;
  }

  /** @param {string} [opponent] */
  isOwn(opponent) {
    return this.#menu.opponents.some(({ name, isOwn }) => isOwn && name === opponent);
  }

  /** @returns {Setup} */
  read() {
    const board = select("size").value;
    return {
      ...(board === POSITION ? this.#position : { size: Number(board), opening: [] }),
      side: /** @type {Side} */ (Number(select("side").value)),
      opponent: select("opponent").value,
      strength: select("strength").value,
      description: this.#opponent.isDescribed ? this.#description.value : "",
    };
  }

  /** @param {Setup} setup */
  fill({ size, opening, side, opponent, strength, description }) {
    if (opening.length > 0) {
      this.#position = { size, opening };
      const label = `${boardName(size)} from ${plural(opening.length, "stone")}`;
      select("size").options[SIZES.length] = new Option(label, POSITION);
    }
    select("size").value = opening.length > 0 ? POSITION : String(size);
    select("side").value = String(side);
    if (description) this.#description.value = description;
    this.#choose(opponent, strength);
  }

  /**
   * Takes the back end's menu, and tells whether it is another one.
   * @param {Menu} menu
   */
  offer(menu) {
    /** @param {Menu} menu */
    const labels = ({ opponents }) =>
      String(opponents.flatMap(({ name, levels }) => [name, ...levels.map(({ label }) => label)]));
    if (labels(menu) === labels(this.#menu)) return false;
    const [opponent, strength] = [select("opponent").value, select("strength").value];
    this.#menu = menu;
    select("opponent").replaceChildren(...menu.opponents.map(({ name }) => new Option(name, name)));
    this.#choose(opponent, strength);
    return true;
  }

  /** @param {Setup | undefined} open that of a game which a choice would change at once */
  entitle(open) {
    const chosen = Object.entries(this.read());
    const isSame = open && chosen.every(([name, value]) => `${value}` === `${Object(open)[name]}`);
    part("setup-title").textContent = isSame ? "This game" : "The next game";
  }

  /** @param {string} description of a server, which becomes the opponent */
  describe(description) {
    this.#description.value = description;
    this.#choose(this.#menu.opponents.find(({ isDescribed }) => isDescribed)?.name);
  }

  /**
   * Chooses a position, and the server that was assumed there.
   * @param {Start} start
   */
  startFrom({ server, ...position }) {
    const [listed] = this.#menu.opponents.flatMap(({ name, levels }) =>
      levels
        .filter(({ mind }) => server !== undefined && mind?.server === server)
        .map(({ label }) => ({ opponent: name, strength: label })),
    );
    this.fill({ ...this.read(), ...position, ...listed });
    if (server !== undefined && !listed) this.describe(server);
  }

  get #opponent() {
    return this.#menu.opponents[select("opponent").selectedIndex];
  }

  /**
   * @param {string} [opponent] the first, if the menu has no such
   * @param {string} [strength]
   */
  #choose(opponent, strength) {
    const index = this.#menu.opponents.findIndex(({ name }) => name === opponent);
    select("opponent").selectedIndex = Math.max(0, index);
    this.#offerStrengths(strength);
  }

  /** @param {string} [chosen] */
  #offerStrengths(chosen) {
    const { levels, isDescribed } = this.#opponent;
    select("strength").replaceChildren(
      ...levels.map(({ label }) => new Option(label, label, false, label === chosen)),
    );
    select("strength").disabled = levels.length === 1;
    part("description-field").hidden = !isDescribed;
    this.#explain();
  }

  #explain() {
    const { about, levels } = this.#opponent;
    part("about").textContent = `${about} ${levels[select("strength").selectedIndex].about}`;
  }
}
