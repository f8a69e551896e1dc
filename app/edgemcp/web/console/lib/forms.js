// Labelled controls, and forms that save settings.

import { get, post } from "./api.js";
import { action, fill, h, liveArea, notice, row } from "./dom.js";

let hints = 0;

function described(control, hint) {
  if (!hint) return null;
  const text = h("small", { id: `hint-${++hints}` }, hint);
  control.setAttribute("aria-describedby", text.id);
  return text;
}

export function field(label, control, hint) {
  control.ariaLabel = label;
  return h("label", { className: "field" }, h("span", {}, label), control, described(control, hint));
}

export function choice(label, properties, hint) {
  const control = h("input", { type: "checkbox", ariaLabel: label, ...properties });
  return h("label", { className: "choice" }, control, h("span", {}, label, described(control, hint)));
}

export const input = (name, more = {}) => h("input", { name, autocomplete: "off", spellcheck: false, ...more });
export const numberInput = (name, max, more = {}) =>
  input(name, { type: "number", min: 1, max, required: true, ...more });
export const listInput = (name, rows) => h("textarea", { name, rows, spellcheck: false });
export const select = (name, options) =>
  h(
    "select",
    { name },
    Object.entries(options).map(([value, text]) => h("option", { value }, text)),
  );
export const group = (legend, ...children) => h("fieldset", {}, h("legend", {}, legend), children);
export const columns = (...children) => h("div", { className: "columns" }, children);
export const words = (text) => text.split(/[\s,]+/).filter(Boolean);

function themed(settings) {
  document.documentElement.dataset.theme = settings.theme;
  return settings;
}

export const loadSettings = async () => themed(await get("settings.cgi"));

function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  if (control.type === "number") return control.valueAsNumber;
  return control.type === "textarea" ? words(control.value) : control.value;
}

function showValue(control, value) {
  if (control.type === "checkbox") control.checked = value;
  else if (control.type === "radio") control.checked = control.value === value;
  else control.value = Array.isArray(value) ? value.join("\n") : (value ?? "");
}

// Each control is named for its setting. `onSaved` gets the answer, and may return something to show.
export function settingsForm(settings, fields, onSaved) {
  const output = liveArea();
  const form = h("form", { className: "stack" }, fields);
  const controls = [...form.querySelectorAll("[name]")];
  const show = (values) => controls.forEach((control) => showValue(control, values[control.name]));
  const pinned = controls.filter(({ name }) => settings.pinned.includes(name));
  for (const control of pinned) control.disabled = true;
  if (pinned.length) form.prepend(notice("info", "What is greyed out is pinned by a flag or variable at start-up."));
  if (pinned.length < controls.length) form.append(row(h("button", {}, "Save")));
  form.onsubmit = action(output, async () => {
    const given = controls.filter((control) => !control.disabled && (control.type !== "radio" || control.checked));
    const answer = await post("settings.cgi", Object.fromEntries(given.map((each) => [each.name, valueOf(each)])));
    show(themed(answer.settings));
    fill(output, notice("good", "Saved."));
    output.append(h("div", { className: "stack" }, await onSaved?.(answer)));
  });
  form.oninput = () => fill(output);
  show(settings);
  return [form, output];
}
