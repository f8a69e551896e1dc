import { address, callTool, explained, get } from "../lib/api.js";
import { action, badge, button, card, code, counted, facts, fill, h, liveArea, notice, quiet, row } from "../lib/dom.js";
import { camerasCard, healthCard } from "./parts/fleet-status.js";
import { LEVELS } from "../lib/levels.js";
import { createKeyLink } from "./keys.js";
import { selftestCard } from "./parts/selftest.js";
import { watchNotices } from "./parts/watch-state.js";

const serverFacts = ({ version, accessLevel, endpoints }, keys) => ({
  EdgeMCP: version,
  Level: h("a", { href: "#access" }, LEVELS[accessLevel].title),
  Keys: keys && h("a", { href: "#keys" }, counted(keys.length, "key")),
  "With a key": endpoints.agent && code(address(endpoints.agent)),
  "Direct port": endpoints.direct ? code(endpoints.direct) : "Closed",
  "As administrator": code(address(endpoints.mcp)),
});

function cameraCard({ vapix, ...status }, keys) {
  return card(
    "Camera",
    !vapix.ok && notice("bad", explained(vapix), " ", h("a", { href: "#settings" }, "Enter a camera login")),
    facts({
      Connection: vapix.ok ? badge("good", "connected") : badge("bad", "not connected"),
      Model: vapix.model,
      "AXIS OS": vapix.firmware,
      "Serial number": vapix.serial,
      ...serverFacts(status, keys),
    }),
  );
}

function snapshotCard(isConnected) {
  const [frame, output] = [h("div", { className: "picture" }), liveArea()];
  const take = button(
    "Take a snapshot",
    action(output, async () => {
      fill(frame);
      const { images } = await callTool("take_snapshot");
      fill(frame, h("img", { src: `data:image/jpeg;base64,${images[0]}`, alt: "What the camera sees" }));
    }),
  );
  if (isConnected) take.click();
  return card("Snapshot", frame, row(take), output);
}

async function render({ signal }) {
  // If the keys cannot be read, `problems` says why, and must still be shown.
  const [status, { keys }] = await Promise.all([get("status.cgi"), get("keys.cgi").catch(() => ({}))]);
  const invitation = keys?.length ? "Connect another client" : "Connect your first client";
  return [
    status.problems.map((problem) => notice("bad", problem)),
    !status.fleet && watchNotices(status.watches),
    h(
      "section",
      { className: "card lead" },
      h(
        "div",
        {},
        h("h2", {}, invitation),
        quiet("A key comes with set-up to paste into Claude, Cursor, VS Code or Gemini CLI."),
      ),
      createKeyLink(),
    ),
    status.fleet
      ? [healthCard(), camerasCard(), card("This fleet", facts(serverFacts(status, keys)))]
      : [
          h("div", { className: "columns wide" }, cameraCard(status, keys), snapshotCard(status.vapix.ok)),
          selftestCard(signal),
        ],
  ];
}

export default { id: "status", title: "Status", render };
