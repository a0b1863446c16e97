// The button that overrides the system's choice of light or dark.

import { button } from "#dom";

export function setUpTheme() {
  const root = document.documentElement;
  button("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  });
}
