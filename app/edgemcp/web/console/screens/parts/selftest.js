import { request } from "../../lib/api.js";
import {
  action,
  badge,
  button,
  card,
  code,
  counted,
  fill,
  folded,
  h,
  liveArea,
  notice,
  quiet,
  row,
  table,
} from "../../lib/dom.js";

const TONES = { failed: "bad", "not tried": "warn", unsupported: "", works: "good" };

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function report(verdicts) {
  const cells = ({ tool, reason, unavailable }) => [
    code(tool),
    [reason, unavailable.map((part) => quiet(`Left out: ${Object.values(part).join(" · ")}`))],
  ];
  return Object.entries(TONES).map(([status, tone]) => {
    const some = verdicts.filter((verdict) => verdict.status === status);
    const part = folded(
      [badge(tone, status), ` ${counted(some.length, "tool")}`],
      table(["Tool", "Notes"], some.map(cells)),
    );
    return some.length > 0 && Object.assign(part, { open: status === "failed" });
  });
}

export function selftestCard(signal) {
  const [output, results] = [liveArea(), h("div", { className: "stack" })];
  const run = action(output, async () => {
    const [progress, verdicts] = [h("progress", { ariaLabel: "Tools tried" }), []];
    let total;
    fill(results, progress);
    try {
      for await (const line of jsonLines(await request("selftest.cgi", {}, signal))) {
        if (line.error) throw new Error(line.error);
        if (line.tool) progress.value = verdicts.push(line) / total;
        else total = line.total;
      }
    } finally {
      fill(results, report(verdicts));
    }
    if (verdicts.length !== total)
      throw new Error(`The self-test broke off after ${counted(verdicts.length, "tool")}.`);
    const failed = verdicts.filter(({ status }) => status === "failed").length;
    fill(
      output,
      notice(failed ? "warn" : "good", `Finished: ${failed || "none"} of ${counted(total, "tool")} failed.`),
    );
  });
  return card(
    "Self-test",
    quiet("Tries every read-only tool on this camera and says which work. It changes nothing."),
    row(button("Run the self-test", run)),
    output,
    results,
  );
}
