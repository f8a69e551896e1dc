import { address, every, get } from "../lib/api.js";
import { changesCard, undo } from "./parts/changes.js";
import { action, badge, button, code, counted, fill, h, liveArea, notice, quiet, row, table, when } from "../lib/dom.js";
import { field, input, select } from "../lib/forms.js";

const PAGE = 50;
const KINDS = {
  "": "Everything",
  write: "Writes",
  read: "Reads",
  admin: "Administration",
  refusal: "Refusals",
  flood: "Bad keys and floods",
};

function auditCard(signal) {
  const [list, output] = [h("div", { className: "stack" }), liveArea()];
  const download = h("a", { className: "button", download: "" }, "Export CSV");
  const filters = h(
    "form",
    { className: "columns narrow", onsubmit: (event) => event.preventDefault() },
    field("Kind", select("kind", KINDS)),
    field("Outcome", select("outcome", { "": "Any", ok: "Succeeded", failed: "Failed" })),
    field("Caller or address", input("caller", { type: "search" })),
    field("Tool", input("tool", { type: "search" })),
  );
  // The id before which each page starts, from the newest page to the one shown.
  let pages = [""];
  let [latest, shown] = [0, ""];

  const cells = (entry) => [
    when(entry.time),
    [entry.caller, quiet(entry.address)],
    [
      entry.tool && h("strong", {}, entry.tool),
      " ",
      entry.arguments && entry.arguments !== "{}" && code(entry.arguments),
      quiet(entry.message),
    ],
    [
      badge(entry.outcome === "ok" ? "good" : "bad", entry.outcome.toLowerCase().replaceAll("_", " ")),
      entry.count > 1 && ` ×${entry.count}`,
    ],
    entry.undoable &&
      button(
        "Undo",
        action(output, () => undo(entry, output).then(load)),
        { ariaLabel: `Undo ${entry.tool}` },
      ),
  ];

  const turn = (text, to) =>
    button(text, () => {
      pages = to;
      load();
    });

  function page({ rows, counting }) {
    const entries = rows.slice(0, PAGE);
    return [
      counting.map(({ count, caller, address: from, message }) =>
        notice(
          "warn",
          `${counted(count, "request")} refused in this minute (${[caller, from].join(" ").trim()}). ${message}`,
        ),
      ),
      entries.length ? table(["Time", "Caller", "Call", "Outcome", ""], entries.map(cells)) : quiet("No entries."),
      row(
        pages.length > 1 && turn("Newer", pages.slice(0, -1)),
        rows.length > PAGE && turn("Older", [...pages, entries.at(-1).id]),
      ),
    ];
  }

  async function load() {
    const [mine, query] = [++latest, new URLSearchParams(new FormData(filters))];
    download.href = address(`audit.cgi?format=csv&${query}`);
    const answer = await get(`audit.cgi?${query}&limit=${PAGE + 1}&before=${pages.at(-1)}`).catch(({ message }) => ({
      message,
    }));
    // Drawing the same again would only lose the focus and the selection.
    if (mine !== latest || JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    fill(list, answer.rows ? page(answer) : notice("bad", answer.message));
  }

  filters.oninput = () => {
    pages = [""];
    load();
  };
  // Reading the audit commits it to flash, so no more often than it is committed anyway.
  every(10, load, signal);
  return h(
    "section",
    { className: "card stack" },
    filters,
    row(download, quiet("All that the filters match.")),
    output,
    list,
  );
}

async function render({ settings, signal }) {
  return [settings.fleet && changesCard((await get("about.cgi")).cameras), auditCard(signal)];
}

export default { id: "audit", title: "Audit", render };
