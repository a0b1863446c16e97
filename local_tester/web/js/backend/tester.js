// The back end that is `pseudotonga-tester play`: it runs the engine and the bots natively.

import { start } from "#app";
import { embedded } from "#dom";

/** @import { Backend } from "#types" */

/**
 * @param {string} route
 * @param {object} body
 * @param {RequestInit} [options]
 */
async function ask(route, body, options) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${route}`, { ...post, ...options }).catch(() => {
    throw new Error("the tester does not answer; start pseudotonga-tester play again");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** The analysis that starts last ends all others, so starts must not overtake one another. */
let lastStart = Promise.resolve({ id: 0 });

/** @type {Backend["analyse"]} */
async function analyse(query, onReport, signal) {
  const begin = () => ask("analyse", query);
  lastStart = lastStart.then(begin, begin);
  const { id } = await lastStart;
  const stop = () => ask("stop", { id }, { keepalive: true }).catch(() => {});
  if (signal.aborted) return stop();
  signal.addEventListener("abort", stop);
  for (let seen = 0, ended = false; !ended && !signal.aborted;) {
    const news = await ask("analysis", { id, seen });
    ({ seen, ended } = news);
    if (news.report && !signal.aborted) onReport(news.report);
  }
  signal.removeEventListener("abort", stop);
}

start({
  menu: embedded("data"),
  ready: async () => {},
  // The next action ends a turn that is no longer wanted.
  play: (step) => ask("play", step),
  read: (text) => ask("read", { text }),
  analyse,
});
