// The cameras and tags to which a fleet's key is limited.

import { counted, folded, h } from "../../lib/dom.js";
import { choice, field, group, input } from "../../lib/forms.js";
import { contains } from "../../lib/paging.js";

const FEW = 12;
const fold = (tag) => tag.toLowerCase();

export function cameraChoices(cameras) {
  const tags = new Map(cameras.flatMap((camera) => camera.tags.map((tag) => [fold(tag), tag])).reverse());
  const byTag = [...tags.values()].sort().map((value) => choice(value, { name: "tag", value }));
  const byName = cameras.map(({ name: value }) => choice(value, { name: "device", value }));
  const search = input("search", { type: "search" });
  // Enter would create the key, with all cameras.
  search.onkeydown = (event) => event.key !== "Enter";
  const reach = h("p", { className: "notice", role: "status" });
  const chosen = (choices) =>
    choices
      .map(({ control }) => control)
      .filter(({ checked }) => checked)
      .map(({ value }) => value);

  function update() {
    const [names, wanted] = [chosen(byName), chosen(byTag).map(fold)];
    const { length } = cameras.filter(
      (each) => names.includes(each.name) || each.tags.some((tag) => wanted.includes(fold(tag))),
    );
    reach.textContent = length
      ? `The key reaches ${length} of ${counted(cameras.length, "camera")}.`
      : "With no tag or camera chosen, the key reaches all cameras.";
    for (const label of byName) label.hidden = !contains(label.textContent, search.value);
  }

  const list = (choices) => h("div", { className: "columns scrolling" }, choices);
  const part = folded(
    "Limit it to some cameras",
    byTag.length > 0 && group("Cameras with any of these tags, also those added later", list(byTag)),
    cameras.length > FEW && field("Find a camera", search),
    group(byTag.length ? "And these cameras" : "These cameras", list(byName)),
    reach,
  );
  part.oninput = update;
  update();
  return part;
}

export function cameraLimits({ devices = [], tags = [] }) {
  const names =
    devices.length > FEW ? folded(counted(devices.length, "camera"), devices.join(", ")) : devices.join(", ");
  if (!tags.length) return devices.length > 0 && ["Only on ", names];
  return [`Only on cameras tagged ${tags.join(" or ")}`, devices.length > 0 && [", and on ", names]];
}
