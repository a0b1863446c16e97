// The end of the address: a game and a move, as in `#game=12&move=34`, and then the list's choices.

import { addressFields } from "#location";

/** The filters and the order of the list. */
export function listChoices() {
  const choices = addressFields();
  choices.delete("game");
  choices.delete("move");
  return choices;
}

/** @param {URLSearchParams} choices */
export const setListChoices = (choices) => history.replaceState(null, "", `#${choices}`);

/**
 * @param {number} [game] the list if left out
 * @param {number} [move] the end of the game if left out
 */
export function linkTo(game, move) {
  const place = Object.entries({ game, move }).filter(([, value]) => value !== undefined);
  const parts = [...place.map((field) => field.join("=")), String(listChoices())];
  return `#${parts.filter(Boolean).join("&")}`;
}

export function currentRoute() {
  const [game, move] = ["game", "move"].map((name) => {
    const text = addressFields().get(name) ?? "";
    return /^\d+$/.test(text) ? Number(text) : undefined;
  });
  return { game, move };
}
