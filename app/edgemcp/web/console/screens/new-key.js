import { get, post } from "../lib/api.js";
import { action, fill, folded, h, liveArea, row } from "../lib/dom.js";
import { choice, columns, field, group, input, words } from "../lib/forms.js";
import { cameraChoices } from "./parts/key-cameras.js";
import { levelChoices } from "../lib/levels.js";
import { keySetup } from "./parts/setup.js";

function freeName(keys) {
  let number = 1;
  while (keys.some(({ name }) => name === `Client ${number}`)) number++;
  return `Client ${number}`;
}

function termsIn(form) {
  const values = new FormData(form);
  const lastDay = values.get("lastDay");
  return {
    name: values.get("name").trim(),
    level: values.get("level"),
    tools: [...values.getAll("toolset"), ...words(values.get("tools"))],
    networks: words(values.get("networks")),
    expires: lastDay ? new Date(`${lastDay}T23:59:59`).toISOString() : null,
    withholdImages: values.has("withholdImages"),
    devices: values.getAll("device"),
    tags: values.getAll("tag"),
  };
}

async function render({ settings }) {
  const [about, { keys }] = await Promise.all([get("about.cgi"), get("keys.cgi")]);
  const toolsets = [...new Set(about.tools.map(({ toolset }) => toolset))].sort();
  const name = input("name", {
    value: freeName(keys),
    required: true,
    maxLength: 64,
    pattern: ".*\\S.*",
    "data-focus": "",
  });
  name.select();
  const output = liveArea();
  const form = h(
    "form",
    { className: "card stack" },
    field("Name", name, "The audit shows it beside everything that the key does."),
    group("Level", levelChoices("level", about, settings.accessLevel)),
    choice("Withhold images and licence plates", { name: "withholdImages" }, "The client then gets neither."),
    about.cameras && cameraChoices(about.cameras),
    folded(
      "Limit its tools, addresses or lifetime",
      group(
        "Toolsets (with no toolset or tool chosen, it has all)",
        h(
          "div",
          { className: "columns narrow" },
          toolsets.map((value) => choice(value, { name: "toolset", value })),
        ),
      ),
      field("Single tools", input("tools"), "Separated by commas, such as take_snapshot, ptz_move."),
      columns(
        field("IP ranges", input("networks"), "Such as 192.168.0.0/24. Empty means anywhere."),
        field("Last day", input("lastDay", { type: "date", max: "9998-12-31" }), "Empty means that it never expires."),
      ),
    ),
    row(h("button", { className: "primary" }, "Create key"), h("a", { href: "#keys" }, "Cancel")),
    output,
  );
  const screen = h("div", { className: "stack" }, form);
  form.onsubmit = action(output, async () => {
    const terms = termsIn(form);
    const { key } = await post("keys.cgi", terms);
    fill(screen, keySetup({ ...terms, key }, about, settings.directPort));
    screen.querySelector("button").focus();
  });
  return screen;
}

export default { id: "new-key", title: "Create a key", under: "keys", render };
