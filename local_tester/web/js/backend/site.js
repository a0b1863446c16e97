// The back end of the static site: the engine is WebAssembly.

import { start } from "#app";
import { Engine, engineModule } from "#backend/engine";
import { embedded } from "#dom";

// Each has a Worker of its own, so that stopping one leaves what the other has learned.
const [analyst, opponent] = [new Engine(), new Engine()];

start({
  menu: embedded("data"),
  ready: async () => void (await engineModule()),
  play: (step, signal) => opponent.run({ play: step }, signal),
  read: (text) => analyst.run({ read: { text } }),
  analyse: (query, onReport, signal) => analyst.run({ analyse: query }, signal, onReport),
});
