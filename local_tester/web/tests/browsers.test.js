// The static site in the browsers that Playwright cannot drive: a page with the site in a frame does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { findBrowser, host, scratch } from "./harness.js";

/** Plays a whole game and analyses a position, and posts what the site then says. */
async function driveFrame() {
  const frame = /** @type {Window} */ (document.querySelector("iframe")?.contentWindow);
  /** @type {(selector: string) => Promise<any>} */
  const find = async (selector) =>
    frame.document.querySelector(selector) ??
    new Promise((resolve) => setTimeout(() => resolve(find(selector)), 20));
  const idle = '#table[aria-busy="false"]';
  await find(idle);
  (await find("#size")).value = "4";
  (await find("#new-game")).click();
  for (let turn = 0; turn < 8; turn++) (await find(`${idle} [data-size="4"] .empty`)).click();
  const status = (await find(`${idle} #status`)).textContent;
  frame.location.hash = "analyse&position=.../.../...";
  await find('#engine[aria-busy="false"] .proved');
  const style = frame.getComputedStyle(await find("#study-board"));
  const result = {
    isOver: /^(You (win|lose) by|A draw)/.test(status),
    verdict: (await find("#verdict")).textContent,
    values: frame.document.querySelectorAll("#marks .proved").length,
    selection: style.getPropertyValue("-webkit-user-select"),
  };
  await fetch("result", { method: "POST", body: JSON.stringify(result) });
}

/** @type {Record<string, (home: string, port: number) => string[]>} Each gives its command. */
const BROWSERS = {
  Firefox(home, port) {
    // Whatever Firefox would ask of its makers goes to the test's own server, which refuses it.
    const proxy = { type: 1, http: "127.0.0.1", http_port: port, ssl: "127.0.0.1", ssl_port: port };
    const settings = Object.entries({ ...proxy, failover_direct: false, allow_bypass: false }).map(
      ([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(`${home}/user.js`, settings.join(""));
    const firefox = findBrowser("FIREFOX", ["firefox", "firefox-esr"]);
    return [firefox, "--headless", "--no-remote", "--profile", home];
  },
  WebKit() {
    const places = readdirSync("/usr/lib").flatMap((folder) =>
      ["4.1", "4.0"].map((version) => `/usr/lib/${folder}/webkit2gtk-${version}/MiniBrowser`),
    );
    const browser = process.env.WEBKIT ?? places.find(existsSync);
    assert.ok(browser, "install webkit2gtk-driver, or set WEBKIT to the path of MiniBrowser");
    return ["xvfb-run", "--auto-servernum", browser];
  },
};

for (const [name, command] of Object.entries(BROWSERS)) {
  test(`${name} plays a game and analyses`, { timeout: 120_000 }, async (t) => {
    const driver = `<iframe src="./" width="1000" height="700"></iframe><script>(${driveFrame})()</script>`;
    const { address, server, port } = await host(t, { driver });
    const result = new Promise((resolve) =>
      server.prependListener("request", (request) => {
        if (request.url?.endsWith("/result")) resolve(text(request).then(JSON.parse));
      }),
    );
    const HOME = scratch(name);
    mkdirSync(HOME);
    const [program, ...options] = command(HOME, port);
    const browser = spawn(program, [...options, `${address}driver`], {
      stdio: "ignore",
      detached: true,
      env: { ...process.env, HOME, TMPDIR: HOME },
    });
    const exit = once(browser, "exit").then(([status]) => `${name} ended with status ${status}`);
    t.after(async () => {
      if (browser.exitCode === null && browser.signalCode === null)
        process.kill(-Number(browser.pid));
      await exit;
    });
    assert.deepEqual(await Promise.race([result, exit]), {
      isOver: true,
      verdict: "Black +9",
      values: 9,
      selection: "none",
    });
  });
}
