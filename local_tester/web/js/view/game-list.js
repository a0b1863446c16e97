// The list of games, with its order and its filters.

import { button, html, part, select } from "#dom";
import { CLASSES, COLOURS, boardName, count, plural, runName, signed } from "#format";
import { fillName } from "#names";
import { linkTo, listChoices, setListChoices } from "#view/route";

/** @import { Listing, Match } from "#types" */

/** Rows are added in batches, because laying out thousands would hold up the page. */
const BATCH = 100;

/** @type {Record<string, (a: Listing, b: Listing) => number>} */
const ORDERS = {
  number: (a, b) => a.number - b.number,
  size: (a, b) => a.size - b.size,
  margin: (a, b) => a.margin - b.margin,
};
const FILTERS = ["size", "contest", "forfeit"];
const WORST_FIRST = "margin";

export class GameList {
  #match;
  /** A key of `ORDERS`, after a minus if it is turned round. */
  #sort = WORST_FIRST;
  /** @type {string | undefined} The choices that the rows were made for. */
  #drawn;
  /** @type {Listing[]} The games that pass the filters, in order. */
  games = [];

  /** @param {Match} match */
  constructor(match) {
    this.#match = match;
    const sizes = [...new Set(match.games.map(({ size }) => size))].sort((a, b) => a - b);
    select("filter-size").append(...sizes.map((size) => new Option(boardName(size), String(size))));
    match.contests.forEach(({ run, players, settings }, index) => {
      const label = `${run ? `${runName(run)}: ` : ""}${players.join(" against ")} (${settings})`;
      select("filter-contest").add(new Option(label, String(index)));
    });
    select("filter-contest").hidden = match.contests.length === 1;
    if (match.contests.every(({ run }) => run)) part("who").textContent = "Run";
    part("list").classList.toggle("one-contest", match.contests.length === 1);

    part("filters").addEventListener("change", () => this.#choose());
    button("more").addEventListener("click", () => this.#extend());
    for (const order of Object.keys(ORDERS)) {
      button(`sort-${order}`).addEventListener("click", () => this.#sortBy(order));
    }
  }

  /** Takes the filters and the order from the address, which a reload and Back then keep. */
  followAddress() {
    const choices = listChoices();
    for (const name of FILTERS) {
      const menu = select(`filter-${name}`);
      menu.value = choices.get(name) ?? "";
      if (menu.selectedIndex < 0) menu.value = "";
    }
    const sort = choices.get("sort") ?? "";
    this.#sort = Object.hasOwn(ORDERS, sort.replace(/^-/, "")) ? sort : WORST_FIRST;
    if (String(choices) !== this.#drawn) this.#refresh();
    this.#drawn = String(choices);
  }

  /** @param {string} order */
  #sortBy(order) {
    this.#sort = order === this.#sort ? `-${order}` : order;
    this.#choose();
  }

  #choose() {
    const filters = FILTERS.map((name) => [name, select(`filter-${name}`).value]);
    const sort = ["sort", this.#sort === WORST_FIRST ? "" : this.#sort];
    setListChoices(new URLSearchParams([...filters, sort].filter(([, value]) => value !== "")));
    this.followAddress();
  }

  #refresh() {
    const [size, contest, ending] = FILTERS.map((name) => select(`filter-${name}`).value);
    const [chosen, direction] = [this.#sort.replace("-", ""), this.#sort[0] === "-" ? -1 : 1];
    this.games = this.#match.games
      .filter((game) => size === "" || game.size === Number(size))
      .filter((game) => contest === "" || game.contest === Number(contest))
      .filter((game) => ending === "" || (game.forfeit !== null) === (ending === "forfeit"))
      .sort((a, b) => direction * ORDERS[chosen](a, b));
    for (const order of Object.keys(ORDERS)) {
      const state = direction > 0 ? "ascending" : "descending";
      button(`sort-${order}`).parentElement?.setAttribute(
        "aria-sort",
        order === chosen ? state : "none",
      );
    }
    part("list-count").textContent = plural(this.games.length, "game");
    part("no-games").hidden = this.games.length > 0;
    part("rows").replaceChildren();
    this.#extend();
  }

  #extend() {
    const rows = part("rows");
    const batch = this.games.slice(rows.childElementCount, rows.childElementCount + BATCH);
    rows.append(...batch.map((game) => this.#row(game)));
    button("more").hidden = rows.childElementCount === this.games.length;
  }

  /** @param {Listing} game */
  #row({ number, contest, size, seed, side, points, margin, forfeit, reviewed }) {
    const {
      run,
      players: [first, second],
    } = this.#match.contests[contest];
    const players = html(
      "div",
      {},
      fillName(html("bdi"), first, second),
      html("span", { class: "quiet" }, " against "),
      fillName(html("bdi"), second, first),
    );
    const link = html("a", { href: linkTo(number) }, String(number));
    const row = html(
      "tr",
      {},
      html("td", { class: "left" }, link),
      html(
        "td",
        { class: "left players" },
        run ? html("div", {}, fillName(html("bdi"), runName(run), "")) : players,
      ),
      html("td", {}, boardName(size)),
      html("td", { class: "margin" }, signed(margin, 3)),
      html("td", {}, seed),
      html(
        "td",
        { class: "left spaced" },
        html("span", { class: `stone ${CLASSES[side]}` }),
        COLOURS[side],
      ),
      html("td", {}, `${count(points[side])} : ${count(points[1 - side])}`),
      html(
        "td",
        { class: "left notes" },
        forfeit === null ? "" : html("span", { class: "tag alarm" }, forfeit),
        reviewed ? html("span", { class: "tag" }, "reviewed") : "",
      ),
    );
    row.addEventListener("click", (event) => event.target === link || link.click());
    return row;
  }
}
