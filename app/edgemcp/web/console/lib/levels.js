import { counted } from "./dom.js";
import { choice } from "./forms.js";

export const LEVELS = {
  readonly: { title: "Read-only", allows: "Looking and reading: pictures, status, events and logs." },
  operate: { title: "Operate", allows: "Also everyday control: PTZ, picture, outputs and recording." },
  full: { title: "Full", allows: "Also configuration, apps, restart and factory default." },
};

const rank = (level) => Object.keys(LEVELS).indexOf(level);
export const isAbove = (level, other) => rank(level) > rank(other);

export function levelChoices(name, { tools, cameras }, ceiling = "full") {
  return Object.entries(LEVELS).map(([value, { title, allows }]) => {
    const disabled = isAbove(value, ceiling);
    const count = counted(tools.filter(({ level }) => !isAbove(level, value)).length, "tool");
    const hint = `${allows} ${disabled ? `Above the ${cameras ? "fleet" : "camera"}'s level.` : `${count}.`}`;
    return choice(title, { type: "radio", name, value, disabled, checked: value === "readonly" }, hint);
  });
}
