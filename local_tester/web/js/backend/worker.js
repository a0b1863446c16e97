// Runs in a Worker: hands each request to the engine, and posts its answers and then null.
// The other side of these imports is `engine/src/wasm.rs`.

/** @type {{ memory: WebAssembly.Memory, serve: (length: number) => void }} */
let engine;
let request = new Uint8Array();

/** @type {(start: number, length: number) => Uint8Array} */
const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length);

const host = {
  now_ms: () => performance.timeOrigin + performance.now(),
  /** @type {(start: number) => void} */
  read_request: (start) => bytesAt(start, request.length).set(request),
  /** @type {(start: number, length: number) => void} */
  answer: (start, length) =>
    postMessage(JSON.parse(new TextDecoder().decode(bytesAt(start, length)))),
};

addEventListener("message", async ({ data }) => {
  try {
    engine ??= /** @type {any} */ (await WebAssembly.instantiate(data.module, { host })).exports;
    request = new TextEncoder().encode(JSON.stringify(data.request));
    engine.serve(request.length);
    postMessage(null);
  } catch (error) {
    postMessage({ error: `the engine has failed: ${error}` });
  }
});
