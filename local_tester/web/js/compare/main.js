// The page of a comparison: shows the figures, or the two games of a seed, as the address says.

import { setUpControls } from "#controls";
import { announce, embedded, find, html, part } from "#dom";
import { comparisonOf, runsOf } from "#compare/figures";
import { PairView } from "#compare/pair-view";
import { currentOrder, currentRoute, linkToList } from "#compare/route";
import { seedList } from "#compare/seed-list";
import { setUpTheme } from "#theme";

/** @import { Versions } from "./types.js" */

/** @type {Versions} */
const { runs, comparisons } = embedded("data");
const pairView = new PairView(runs);
let listScroll = 0;
/** @type {string | undefined | null} */
let drawnOrder = null;

function drawComparisons() {
  drawnOrder = currentOrder();
  find("all-seeds", HTMLAnchorElement).href = linkToList();
  const sections = comparisons.map((comparison, index) => {
    const list = seedList(comparison, (order) => {
      history.replaceState(null, "", linkToList(order));
      const hadFocus = list.querySelector("select:focus-visible");
      drawComparisons();
      if (hadFocus) part("comparisons").querySelectorAll("select")[index].focus();
    });
    return html("section", { class: "card versions" }, ...comparisonOf(comparison), list);
  });
  part("comparisons").replaceChildren(...sections);
}

function followAddress() {
  if (currentOrder() !== drawnOrder) drawComparisons();
  const { wanted, comparison, seed, move } = currentRoute(comparisons);
  const leavingList = seed !== undefined && !part("overview").hidden;
  if (leavingList) listScroll = scrollY;
  announce("missing", wanted && !seed ? `This page does not hold seed ${wanted}.` : null);
  part("overview").hidden = seed !== undefined;
  part("game").hidden = seed === undefined;
  pairView.close();
  if (!comparison || !seed) return scrollTo(0, listScroll);
  pairView.open(comparison, seed, move);
  if (leavingList) scrollTo(0, 0);
}

setUpTheme();
setUpControls();
const sources = [...new Set(runs.map(({ source }) => source))].join(", ");
part("source").textContent = sources;
document.title = `${sources} · PseudoTonga`;
part("runs").append(runsOf(runs));
addEventListener("hashchange", followAddress);
followAddress();
