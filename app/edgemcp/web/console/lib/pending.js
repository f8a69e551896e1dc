// The pending approvals, fetched in one place for the navigation and for their screen.

import { get } from "./api.js";

const updates = new EventTarget();

export async function refreshPending() {
  const { approvals } = await get("approvals.cgi");
  updates.dispatchEvent(new CustomEvent("update", { detail: approvals }));
}

export function onPending(listener, signal) {
  updates.addEventListener("update", ({ detail }) => listener(detail), { signal });
}
