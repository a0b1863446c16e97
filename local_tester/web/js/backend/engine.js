// The engine as WebAssembly, in a Worker. A search is stopped by ending its Worker, as a static
// host does not send the headers that shared memory needs.

import { embedded } from "#dom";

const SCRIPT = URL.createObjectURL(new Blob([embedded("worker")], { type: "text/javascript" }));

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  // Asking the host again keeps an old engine in the cache from serving a new page.
  const response = await fetch("engine.wasm", { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) {
    throw new Error("cannot load engine.wasm, which a web server must serve beside this page");
  }
  return WebAssembly.compile(await response.arrayBuffer()).catch(() => {
    throw new Error("engine.wasm is damaged, or this browser has no WebAssembly with SIMD");
  });
}

/** Compiles once, but tries again after a failure. */
export function engineModule() {
  compiled ??= compile();
  compiled.catch(() => (compiled = undefined));
  return compiled;
}

export class Engine {
  /** @type {Worker | undefined} One that is free. What it has learned serves the next request. */
  #idle;

  /**
   * Gives the last answer to a request, or nothing if `signal` stopped it.
   * @param {object} request a `Request` of `engine/src/wasm.rs`
   * @param {AbortSignal} [signal]
   * @param {(answer: any) => void} [onAnswer]
   * @returns {Promise<any>}
   */
  async run(request, signal, onAnswer) {
    const module = await engineModule();
    if (signal?.aborted) return;
    const worker = this.#idle ?? new Worker(SCRIPT);
    this.#idle = undefined;
    return new Promise((resolve, reject) => {
      /** @type {unknown} */
      let last;
      /** @param {boolean} keep */
      const release = (keep) => {
        signal?.removeEventListener("abort", stop);
        worker.onmessage = worker.onerror = null;
        if (keep && !this.#idle) this.#idle = worker;
        else worker.terminate();
      };
      const stop = () => resolve(release(false));
      /** @param {string} message */
      const fail = (message) => {
        release(false);
        reject(new Error(message));
      };
      signal?.addEventListener("abort", stop);
      worker.onerror = () => fail("the browser cannot start the engine");
      worker.onmessage = ({ data }) => {
        if (data?.error) return fail(data.error);
        if (data === null) {
          release(true);
          return resolve(last);
        }
        last = data;
        onAnswer?.(data);
      };
      worker.postMessage({ module, request });
    });
  }
}
