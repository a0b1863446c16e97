// The page for playing and analysing, over either back end. The address says which tab is open.

import { AnalysisBoard } from "#analysis/board";
import { setUpControls } from "#controls";
import { find, part } from "#dom";
import { readServerField } from "#location";
import { PlayedGame } from "#play/game";
import { setUpTheme } from "#theme";

/** @import { Backend } from "#types" */

/** @param {Backend} backend */
export function start(backend) {
  const analysis = new AnalysisBoard(backend, (start) => {
    location.hash = "play";
    game.playFrom(start);
  });
  const game = new PlayedGame(backend, (link, isNews) => analysis.offer(link, isNews));

  function followAddress() {
    const hash = location.hash.slice(1);
    const fields = new URLSearchParams(hash);
    const analysing = ["analyse", "position", "moves"].some((name) => fields.has(name));
    part("table").hidden = analysing;
    part("study").hidden = !analysing;
    find("play-tab", HTMLAnchorElement).ariaCurrent = analysing ? null : "page";
    find("analyse-tab", HTMLAnchorElement).ariaCurrent = analysing ? "page" : null;
    if (analysing) analysis.open(hash);
    else {
      analysis.close();
      game.open(readServerField("server", hash));
    }
    scrollTo(0, 0);
  }

  setUpTheme();
  setUpControls();
  part("source").before(part("tabs"));
  addEventListener("hashchange", followAddress);
  addEventListener("pagehide", () => analysis.close());
  followAddress();
}
