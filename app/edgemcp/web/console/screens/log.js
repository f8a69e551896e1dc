import { every, get } from "../lib/api.js";
import { counted, fill, h, liveArea, notice } from "../lib/dom.js";
import { choice, columns, field, input, select } from "../lib/forms.js";

const KEPT_LINES = 1000;

function render({ signal }) {
  const lines = h("div", { className: "log", role: "log", ariaLabel: "Lines", ariaLive: "off", tabIndex: 0 });
  const [text, level] = [
    input("text", { type: "search" }),
    select("level", { "": "Everything", problems: "Warnings and errors" }),
  ];
  const [pause, output] = [choice("Pause", {}), liveArea()];
  let next = 0;

  function filter() {
    for (const line of lines.children) {
      const matches = line.textContent.toLowerCase().includes(text.value.toLowerCase());
      line.hidden = !matches || (level.value !== "" && line.className === "info");
    }
  }

  function add({ entries, missed }) {
    const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 30;
    if (missed) lines.append(h("p", { className: "warning" }, `${counted(missed, "line")} no longer kept.`));
    lines.append(
      ...entries.map((entry) =>
        h(
          "p",
          { className: entry.level },
          h("time", { dateTime: entry.time }, new Date(entry.time).toLocaleTimeString()),
          " ",
          entry.level !== "info" && `${entry.level}: `,
          entry.message,
        ),
      ),
    );
    while (lines.childElementCount > KEPT_LINES) lines.firstChild.remove();
    filter();
    if (isAtEnd) lines.scrollTop = lines.scrollHeight;
  }

  async function load() {
    if (pause.control.checked) return;
    try {
      const answer = await get(`log.cgi?since=${next}`);
      next = answer.next;
      add(answer);
      fill(output);
    } catch (error) {
      fill(output, notice("bad", error.message));
    }
  }

  text.oninput = level.oninput = filter;
  every(2, load, signal);
  return h(
    "section",
    { className: "card stack" },
    columns(field("Containing", text), field("Show", level)),
    pause,
    output,
    lines,
  );
}

export default { id: "log", title: "Live log", render };
