// The page of a match: shows the results or one game, as the address says.

import { setUpControls } from "#controls";
import { announce, embedded, find, html, part } from "#dom";
import { count, plural } from "#format";
import { GameList } from "#view/game-list";
import { GameView } from "#view/game-view";
import { comparisonOf, resultsOf } from "#view/results";
import { currentRoute, linkTo } from "#view/route";
import { setUpTheme } from "#theme";

/** @import { Listing, Match } from "#types" */

/** @type {Match} */
const match = embedded("data");
const list = new GameList(match);
const gameView = new GameView(match.board);
const onlyGame = match.total === 1 ? match.games[0] : undefined;
let listScroll = 0;

function describeRecords() {
  const { files, total, games, damaged, damagedTotal } = match;
  part("source").textContent = files.join(", ");
  document.title = `${files.join(", ")} · PseudoTonga`;
  if (games.length < total) {
    announce(
      "trimmed",
      `The statistics cover all ${count(total)} games. The list keeps the ${count(games.length)} most telling: ` +
        "forfeits, and the worst and best of each size.",
    );
  }
  const unlisted = damagedTotal - damaged.length;
  const lines = unlisted > 0 ? [...damaged, `and ${count(unlisted)} more`] : damaged;
  part("damaged").hidden = damagedTotal === 0;
  part("damaged-count").textContent = `${plural(damagedTotal, "damaged record")} left out`;
  part("damaged-lines").append(...lines.map((line) => html("li", {}, line)));
}

/**
 * @param {string} id
 * @param {Listing | undefined} game
 */
function pointLink(id, game) {
  const link = find(id, HTMLAnchorElement);
  if (game) link.href = linkTo(game.number);
  else link.removeAttribute("href");
}

function followAddress() {
  const route = currentRoute();
  list.followAddress();
  const listing = match.games.find(({ number }) => number === route.game) ?? onlyGame;
  const leavingList = listing !== undefined && !part("match").hidden;
  if (leavingList) listScroll = scrollY;
  announce(
    "missing",
    route.game !== undefined && route.game !== listing?.number
      ? `This page does not hold game ${route.game}.`
      : null,
  );
  part("match").hidden = listing !== undefined;
  part("game").hidden = listing === undefined;
  gameView.close();
  if (!listing) return scrollTo(0, listScroll);

  const place = list.games.indexOf(listing);
  find("all-games", HTMLAnchorElement).href = linkTo();
  pointLink("previous-game", list.games[place - 1]);
  pointLink("next-game", list.games[place + 1]);
  gameView.open(
    listing,
    embedded(`game-${listing.number}`),
    match.contests[listing.contest].run,
    route.move,
  );
  if (leavingList) scrollTo(0, 0);
}

setUpTheme();
setUpControls();
describeRecords();
part("contests").append(...match.comparisons.map(comparisonOf), ...match.contests.map(resultsOf));
part("game-links").hidden = onlyGame !== undefined;
addEventListener("hashchange", followAddress);
followAddress();
gameView.followPlayback(currentRoute().move !== undefined);
