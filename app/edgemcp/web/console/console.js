// The frame around the screens: navigation, the theme and the count of pending approvals.

import { every } from "./lib/api.js";
import { fill, h, notice } from "./lib/dom.js";
import { loadSettings } from "./lib/forms.js";
import { onPending, refreshPending } from "./lib/pending.js";
import access from "./screens/access.js";
import alerts from "./screens/alerts.js";
import approvals from "./screens/approvals.js";
import audit from "./screens/audit.js";
import history from "./screens/history.js";
import keys from "./screens/keys.js";
import limits from "./screens/limits.js";
import log from "./screens/log.js";
import newKey from "./screens/new-key.js";
import settings from "./screens/settings.js";
import status from "./screens/status.js";

// A screen is { id, title, render({ settings, signal }) }. The signal fires when it is left.
// One with `under` has no link of its own, and marks that screen's.
const SCREENS = [status, alerts, history, keys, newKey, approvals, access, limits, audit, log, settings];
const FOR_ONE_CAMERA = [alerts, history];

const main = document.querySelector("main");
const connection = document.querySelector("#connection");
const linked = SCREENS.filter((screen) => !screen.under);
const links = new Map(linked.map(({ id, title }) => [id, h("a", { href: `#${id}` }, title)]));
let visit = new AbortController();
let hasFailed = false;

async function render(screen, signal) {
  const current = await loadSettings();
  for (const { id } of FOR_ONE_CAMERA) links.get(id).hidden = Boolean(current.fleet);
  if (current.fleet && FOR_ONE_CAMERA.includes(screen)) {
    return notice(
      "info",
      "This screen belongs to one camera, and this is a fleet. Use the console of that camera's own EdgeMCP.",
    );
  }
  return screen.render({ settings: current, signal });
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const screen = SCREENS.find(({ id }) => `#${id}` === location.hash) ?? status;
  for (const [id, link] of links) link.ariaCurrent = id === (screen.under ?? screen.id) ? "page" : null;
  const body = h("div", { className: "stack", ariaBusy: "true" }, h("p", { className: "quiet" }, "Loading…"));
  fill(main, h("h1", { tabIndex: -1 }, screen.title), body);
  hasFailed = false;
  try {
    fill(body, await render(screen, signal));
    body.querySelector("[data-focus]")?.focus();
  } catch (error) {
    hasFailed ||= !signal.aborted;
    fill(body, notice("bad", error.message));
  }
  body.ariaBusy = null;
}

async function keepInTouch() {
  try {
    await refreshPending();
  } catch (error) {
    if (connection.textContent !== error.message) fill(connection, notice("warn", error.message));
    return;
  }
  fill(connection);
  if (hasFailed) await show();
}

// A camera serves this page without our frame-ancestors header, and a meta element cannot carry that rule.
function isFramedByStranger() {
  try {
    let frame = window;
    while (frame !== top && frame.parent.location.origin === location.origin) frame = frame.parent;
    return frame !== top;
  } catch {
    return true;
  }
}

function start() {
  const count = h("span", { className: "count", hidden: true });
  links.get(approvals.id).append(" ", count);
  fill(document.querySelector("nav"), [...links.values()]);
  onPending(({ length }) => {
    Object.assign(count, { hidden: !length, textContent: length });
    document.title = length ? `(${length}) EdgeMCP` : "EdgeMCP";
  });
  addEventListener("hashchange", () => {
    show();
    main.querySelector("h1").focus();
  });
  show();
  every(3, keepInTouch);
}

if (isFramedByStranger()) fill(main, notice("bad", "This page does not work inside another site's page."));
else start();
