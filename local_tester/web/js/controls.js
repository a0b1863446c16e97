// What holds for the controls of every page.

const CONTROLS = "a, button, summary, label, select";
/** The second half of a double tap comes this soon, and this near. */
const [DOUBLE_TAP_MS, DOUBLE_TAP_PIXELS] = [400, 16];

export function setUpControls() {
  releaseFocusAfterClicks();
  ignoreSlips();
}

/** A control that kept the focus after a click would swallow the page's keys. */
function releaseFocusAfterClicks() {
  let byPointer = false;
  /** @type {(selector: string) => (event: Event) => void} */
  const release =
    (selector) =>
    ({ target }) => {
      const control = target instanceof Element && target.closest(selector);
      if (byPointer && control instanceof HTMLElement) control.blur();
    };
  document.addEventListener("pointerdown", () => (byPointer = true), true);
  document.addEventListener("keydown", () => (byPointer = false), true);
  document.addEventListener("click", release("a, button, summary"));
  document.addEventListener("change", release("select, [type=radio]"));
}

/** The second half of a double tap must not reach what the first has uncovered, as a dialog does. */
function ignoreSlips() {
  let byFinger = false;
  /** @type {{ event: MouseEvent, control: Element | null } | undefined} */
  let last;
  /** @param {EventTarget | null} target */
  const controlOf = (target) => (target instanceof Element ? target.closest(CONTROLS) : null);
  /** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
  const isDouble = (first, second) =>
    byFinger
      ? second.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
        Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PIXELS
      : second.detail > 1;
  /** @param {MouseEvent} event */
  function watch(event) {
    // Keys and scripts click too.
    if (event.detail === 0) return;
    const isSlip =
      last &&
      isDouble(last.event, event) &&
      controlOf(document.elementFromPoint(last.event.x, last.event.y)) !== last.control;
    if (isSlip) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { event, control: controlOf(event.target) };
  }
  document.addEventListener("pointerdown", (e) => (byFinger = e.pointerType === "touch"), true);
  document.addEventListener("click", watch, true);
}
