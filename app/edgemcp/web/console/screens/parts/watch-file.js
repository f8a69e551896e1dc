// The watches as YAML: export, and an import that is validated before it can be applied.

import { address, callTool } from "../../lib/api.js";
import { action, button, card, facts, fill, h, liveArea, notice, quiet, row } from "../../lib/dom.js";
import { field } from "../../lib/forms.js";

const MOST_BYTES = 1_000_000;
const EXAMPLE = "monitors:\n  - name: yard\n    use_case: after_hours_presence";

async function textOf(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large to be a file of watches.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

// A text area has no line numbers, so the line is quoted.
function refusal({ message, cause: { line, candidates, kinds, suggested_prompt: prompt } = {} }, yaml) {
  return [
    notice("bad", message),
    facts({
      [`Line ${line}`]: line && h("pre", {}, yaml.split("\n")[line - 1]),
      Candidates: candidates?.map((each) => each.name ?? each).join(", "),
      "Kinds it has": kinds?.join(", "),
      "Suggested prompt": prompt,
    }),
  ];
}

const warned = ({ warnings = [] }) => warnings.map((text) => notice("warn", text));

export function watchFileCard(onApplied) {
  const text = h("textarea", { className: "source", rows: 10, spellcheck: false, placeholder: EXAMPLE });
  const [picker, output] = [h("input", { type: "file", accept: ".yaml,.yml,.txt" }), liveArea()];
  let validated;

  // `describe` gets the result. A refusal is shown in its place.
  const compose = (verb, yaml, describe) => callTool("monitors_compose", { action: verb, yaml })
    .then(({ result }) => describe(result), (error) => refusal(error, yaml))
    .then((content) => fill(output, content));

  const validate = action(output, async () => {
    const yaml = text.value;
    validated = undefined;
    if (!yaml.trim()) throw new Error("Choose a file or paste its text first.");
    await compose("validate", yaml, (result) => {
      validated = yaml;
      const monitors = result.monitors.length > 0 && ` Its monitors: ${result.monitors.join(", ")}.`;
      const next = result.would_change ? "Nothing changes until you apply it." : "Applying it would change nothing.";
      return [notice("good", "It is valid.", monitors, ` ${next}`), warned(result)];
    });
  });

  const apply = action(output, async () => {
    if (text.value !== validated) throw new Error("Validate it first.");
    await compose("up", validated, async (result) => {
      await onApplied();
      return [notice("good", result.changed ? "Applied." : "It was all set up already."), warned(result)];
    });
  });

  text.oninput = () => fill(output);
  picker.onchange = action(output, async () => {
    const [file] = picker.files;
    picker.value = "";
    text.value = await textOf(file);
    fill(output, notice("info", `${file.name} is loaded. Validate it, then apply it.`));
  });
  return card("Watches as YAML",
    quiet("Use cases, monitors with their plans, and scheduled reports. What an import does not name stays as it is."),
    row(h("a", { className: "button", href: address("watches.cgi"), download: "" }, "Export")),
    field("Import a file", picker),
    field("Or paste it", text),
    row(button("Validate", validate), button("Apply", apply, { className: "primary" })),
    output);
}
