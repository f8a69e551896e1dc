// Undoing a change. In a fleet each camera numbers its own, so they are listed for one camera at a time.

import { callTool } from "../../lib/api.js";
import {
  action,
  badge,
  button,
  card,
  code,
  confirmed,
  facts,
  fill,
  h,
  json,
  liveArea,
  notice,
  quiet,
  table,
  when,
} from "../../lib/dom.js";
import { field, select } from "../../lib/forms.js";

export async function undo({ tool, arguments: values, change_id, device }, output) {
  const what = device ? `${tool} on ${device}` : tool;
  if (
    !(await confirmed(`Undo this ${what}?`, "Undo", h("pre", {}, values), h("p", {}, "The old values are set again.")))
  )
    return;
  const { result } = await callTool("undo_change", { change_id, device });
  fill(
    output,
    notice(
      result.not_restored ? "warn" : "good",
      `${what} is undone.`,
      facts({ "Not restored": result.not_restored?.join(", "), Now: json(result.after) }),
    ),
  );
}

export function changesCard(cameras) {
  const [list, output] = [h("div", { className: "stack" }), liveArea()];
  const chooser = select("device", { "": "Choose a camera" });
  chooser.append(...cameras.map(({ name }) => h("option", { value: name }, name)));
  let latest = 0;

  function cells(change, device) {
    const entry = { ...change, device, arguments: JSON.stringify(change.arguments) };
    const onclick = action(output, () => undo(entry, output).then(load));
    return [
      when(change.time),
      change.caller,
      [h("strong", {}, change.tool), " ", code(entry.arguments)],
      change.undoable
        ? button("Undo", onclick, { ariaLabel: `Undo ${change.tool}` })
        : change.undone_by && badge("", "undone"),
    ];
  }

  async function changesOn(device) {
    const { changes, kept } = (await callTool("get_activity", { device })).result;
    if (!changes.length) return quiet(`No change through EdgeMCP is on record for ${device}.`);
    return [
      table(
        ["Time", "Caller", "Call", ""],
        changes.map((change) => cells(change, device)),
      ),
      kept > changes.length && quiet(`The newest ${changes.length} of ${kept}.`),
    ];
  }

  async function load() {
    const [mine, device] = [++latest, chooser.value];
    fill(list, device && quiet("Loading…"));
    const shown = device && (await changesOn(device).catch(({ message }) => notice("bad", message)));
    if (mine === latest) fill(list, shown);
  }

  chooser.onchange = () => {
    fill(output);
    load();
  };
  return card(
    "Recent changes",
    quiet("What was changed on one camera, and its undo."),
    field("Camera", chooser),
    output,
    list,
  );
}
