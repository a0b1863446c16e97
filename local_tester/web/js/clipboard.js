// Buttons that copy a text.

import { button, find, part } from "#dom";

const CONFIRMATION_MS = 1500;

/**
 * @param {string} id
 * @param {() => string} text
 */
export function copyOnClick(id, text) {
  const element = button(id);
  element.addEventListener("click", async () => {
    const copied = text();
    try {
      await navigator.clipboard.writeText(copied);
      element.classList.add("done");
      part("copied").textContent = `Copied: ${element.textContent}`;
      setTimeout(() => element.classList.remove("done"), CONFIRMATION_MS);
    } catch {
      // Browsers withhold the clipboard from a page that came over plain HTTP.
      const area = find("copy-text", HTMLTextAreaElement);
      area.value = copied;
      find("copy-dialog", HTMLDialogElement).showModal();
      area.select();
    }
  });
}
