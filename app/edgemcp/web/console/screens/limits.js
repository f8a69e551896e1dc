import { card, quiet } from "../lib/dom.js";
import { columns, field, listInput, numberInput, settingsForm } from "../lib/forms.js";

const render = ({ settings }) => [
  card(
    "Load",
    quiet(
      "These keep a busy client from disturbing recording and live view.",
      settings.fleet && " What runs at once is counted for each camera. One that runs EdgeMCP applies its own limits.",
    ),
    settingsForm(
      settings,
      columns(
        field("Calls a minute", numberInput("callsPerMinute", 100000), "For each client."),
        field("Writes a minute", numberInput("writesPerMinute", 100000), "For each client."),
        field("Calls at once", numberInput("callsAtOnce", 64), "For each client."),
        field("Camera requests at once", numberInput("cameraRequestsAtOnce", 64), "For all clients together."),
        field("Slow calls at once", numberInput("slowCallsAtOnce", 64), "For all clients together."),
        field("PTZ presets", numberInput("maxPresets", 1000), "No more are saved for a view that has this many."),
      ),
    ),
  ),
  card(
    "Allow-list",
    settingsForm(
      settings,
      field(
        "Parameters that a client may set by name",
        listInput("allowedParameters", 8),
        "One to a line: a name or its start, such as Image.I0. Users, credentials, network, HTTPS, SNMP and " +
          "privacy masks are refused even if listed.",
      ),
    ),
  ),
];

export default { id: "limits", title: "Limits", render };
