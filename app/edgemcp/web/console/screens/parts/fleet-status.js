// The Status screen's cards in a fleet. The cameras are asked when it opens and on request, never on a timer.

import { action, badge, button, card, counted, fill, h, liveArea, notice, quiet, row, when } from "../../lib/dom.js";
import { allPages, searchableTable } from "../../lib/paging.js";

const VERDICTS = {
  problems: ["bad", "problem"],
  failed: ["bad", "not checked"],
  warnings: ["warn", "warning"],
  unknown: ["warn", "partly unknown"],
};

// An old answer goes first, so that it cannot pass for the new one.
function asking(label, tool, present, args) {
  const [output, list] = [liveArea(), h("div", { className: "stack" })];
  const ask = action(output, async () => {
    fill(list);
    fill(output, quiet("Asking the cameras…"));
    const answer = await allPages(tool, args);
    const { isFine, summary, details } = present(answer);
    fill(output, notice(isFine ? "good" : "warn", summary, " Asked ", when(answer.asked_at), "."));
    fill(list, details);
  });
  return { trigger: button(label, ask), output, list };
}

function connection({ answers, message }) {
  if (answers) return badge("good", "answers");
  return [answers === false ? badge("bad", "not answering") : badge("warn", "unknown"), h("small", {}, message)];
}

function presentDevices({ devices, answering }) {
  const cells = (camera) => [
    [h("strong", {}, camera.name), h("small", {}, camera.tags.join(", "))],
    connection(camera),
    [camera.model, h("small", {}, camera.serial)],
    camera.firmware,
    camera.access === "key" ? `EdgeMCP ${camera.edgemcp ?? ""}` : "Login",
  ];
  const headings = ["Camera", "Connection", "Model", "AXIS OS", "Reached by"];
  return {
    isFine: answering === devices.length,
    summary: `${answering} of ${counted(devices.length, "camera")} answered.`,
    details: searchableTable("Find a camera", headings, devices.map(cells)),
  };
}

function presentHealth(answer) {
  const findings = ({ message, findings: found = [], not_checked: unchecked }) =>
    [message, ...found, unchecked && `Not checked: ${unchecked.join(", ")}`].map((line) => line && h("p", {}, line));
  const rows = Object.entries(VERDICTS).flatMap(([section, verdict]) =>
    answer[section].map((camera) => [h("strong", {}, camera.device), badge(...verdict), findings(camera)]),
  );
  const { length: healthy } = answer.healthy;
  return {
    isFine: !rows.length,
    summary: `${healthy} of ${counted(healthy + rows.length, "camera")} found healthy.`,
    details: rows.length > 0 && searchableTable("Find a result", ["Camera", "Health", "Findings"], rows),
  };
}

export function camerasCard() {
  const { trigger, output, list } = asking("Ask again", "list_devices", presentDevices);
  trigger.click();
  return card("Cameras", row(trigger), output, list);
}

export function healthCard() {
  const { trigger, output, list } = asking("Check health", "fleet_health", presentHealth, { repeat_findings: true });
  const purpose = quiet("Runs the health check on every camera, and lists those that need a look. It changes nothing.");
  return card("Health", purpose, row(trigger), output, list);
}
