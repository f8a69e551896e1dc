// The history tools' results, each as a chart with the same facts in words.

import { block, cameraTime, chart, gridLine, legend, steps, timeAxis, withEnds } from "../../lib/charts.js";
import { badge, counted, folded, notice, quiet, table } from "../../lib/dom.js";

const between = (span, period) => `${cameraTime(span.start, period)} to ${cameraTime(span.end, period)}`;
const figure = (value) => value.toLocaleString([], { maximumFractionDigits: 3 });
const share = (bucket) => `${bucket.covered_percent ?? 100}%`;
const gapTable = (title, gaps, period) => gaps.length > 0 &&
  folded(title, table(["From", "To"], gaps.map(({ start, end }) => [cameraTime(start, period), cameraTime(end, period)])));

export const simulated = (coverage) => coverage?.simulated && notice("info", "Simulated: this period holds the demo's made-up history.");

// Only the longest gaps are listed. The buckets say where the others are.
function unknownBlocks(coverage, buckets, name) {
  const mark = (span, kind, text) => block(coverage, span, kind, `${text}: ${between(span, coverage)}`);
  const holed = coverage.shorter_gaps_not_listed ? buckets.filter((bucket) => bucket.covered_percent < 100) : [];
  return [
    holed.map((bucket) => (bucket.covered_percent ? mark(bucket, "partly", `${name} in part`) : mark(bucket, "unknown", name))),
    coverage.gaps.map((gap) => mark(gap, "unknown", name)),
  ];
}

const unknownNames = (coverage, name) => ({ unknown: name, partly: coverage.shorter_gaps_not_listed && `${name} in part` });
const unlisted = ({ shorter_gaps_not_listed: more }) => more && quiet(`Not listed: ${counted(more, "shorter gap")}.`);

export function recordingsRow(result) {
  if (!result.records_locally) return notice("info", result.note);
  const { gaps, truncated } = result;
  const summary = `Video of ${result.coverage_percent}% of the period, with ${counted(result.gap_count, "gap")}.`;
  const unread = truncated && { start: gaps.at(-1).end, end: result.end };
  const isUnsure = result.unavailable?.some(({ part }) => part === "recording ends");
  return {
    summary: [summary, result.gap_meaning, result.note].filter(Boolean).join(" "),
    chart: chart("strip", summary, block(result, result, "video"),
      gaps.map((gap) => block(result, gap, "no-video", `no video: ${between(gap, result)}`)),
      unread && block(result, unread, "unknown", "not loaded")),
    legend: legend({ video: "video", "no-video": isUnsure ? "no video known" : "no video", unknown: unread && "not loaded" }),
    warnings: [
      unread && `There are more gaps: those after ${cameraTime(unread.start, result)} are not loaded. Choose a shorter period.`,
      ...(result.unavailable ?? []).map(({ part, reason }) => `Could not be read: ${part}. ${reason}`),
    ],
    details: gapTable("Gaps in the recordings", gaps, result),
  };
}

export function eventsRow({ coverage, groups, total }, unit) {
  const buckets = withEnds(groups, coverage.end);
  const most = Math.max(...buckets.map(({ count }) => count ?? 0));
  const summary = total === null ? "Nothing is known: the journal was not listening."
    : `${counted(total, "event")} while listening${most ? `, at most ${most} in one ${unit}` : ""}.`;
  const bar = (bucket) => block(coverage, bucket, "bar", `${counted(bucket.count, "event")}: ${between(bucket, coverage)}`,
    0, Math.max(bucket.count / most * 0.92, 0.04));
  return {
    summary,
    chart: chart("bars", summary, unknownBlocks(coverage, buckets, "not listening"), buckets.filter(({ count }) => count).map(bar)),
    warnings: [coverage.shed && `${coverage.shed} more came in a flood, and were counted but not stored.`],
    details: folded(`Events by ${unit}`, table(["From", "Events", "Listening"],
      buckets.map((bucket) => [cameraTime(bucket.start, coverage), bucket.count ?? "not listening", share(bucket)]))),
  };
}

export function listeningRow({ coverage, groups }) {
  const gapCount = coverage.gaps.length + (coverage.shorter_gaps_not_listed ?? 0);
  const off = coverage.detectors_off ? ` Detectors that were off: ${coverage.detectors_off.join(", ")}.` : "";
  const summary = `Listening for ${coverage.listening_percent ?? coverage.percent}% of the period.` +
    `${gapCount ? ` Nothing is known of ${counted(gapCount, "gap")}.` : ""}${off}`;
  return {
    summary,
    chart: chart("strip", summary, block(coverage, coverage, "listening"),
      unknownBlocks(coverage, withEnds(groups, coverage.end), "not listening")),
    legend: legend({ listening: "listening", ...unknownNames(coverage, "not listening") }),
    details: [gapTable("When it was not listening", coverage.gaps, coverage), unlisted(coverage)],
  };
}

function lasted(event) {
  if (event.ongoing) return badge("warn", "ongoing");
  if (event.end_unknown) return "end unknown";
  return event.seconds === undefined ? "" : `${event.seconds} s`;
}

export function latestEvents({ coverage, events, total, already_active: earlier, more_already_active: hasMore }) {
  const started = (event) => (event.start_unknown ? "unknown" : cameraTime(event.start, coverage));
  const list = (all) => table(["Start", "Kind", "Scenario", "Lasted"], all.map((each) => [started(each), each.kind, each.scenario, lasted(each)]));
  const none = coverage.percent ? `None started in the ${coverage.percent}% of the period that the journal was listening.`
    : coverage.listening_percent ? coverage.note : "Nothing is known: the journal was not listening.";
  return [
    events.length ? list(events) : quiet(none),
    total > events.length && quiet(`These are the latest ${events.length} of ${total}.`),
    earlier && folded("Active in the period, but not seen to start in it", list(earlier), hasMore && quiet("There are more.")),
  ];
}

// A running total can be reset, so what is drawn of it is its increase.
export function metricPlot({ metric, unit, coverage, interval, values, truncated }) {
  const buckets = withEnds(values, coverage.end).slice(0, truncated ? -1 : undefined);
  const isTotal = values.some((bucket) => "increase" in bucket);
  const valueOf = (bucket) => (isTotal ? bucket.increase : bucket.average);
  const known = buckets.filter((bucket) => valueOf(bucket) !== null);
  if (!known.length) return notice("info", `${metric} has too few samples in this period to draw.`);
  const least = isTotal ? 0 : Math.min(...known.map(({ min }) => min));
  const most = Math.max(...known.map((bucket) => bucket.max ?? bucket.increase));
  const height = (value) => (most > least ? 0.06 + 0.8 * (value - least) / (most - least) : isTotal ? 0.06 : 0.5);
  const amount = (value) => `${figure(value)} ${unit}`;
  const isLowerBound = (bucket) => isTotal && (bucket.resets || bucket.covered_percent < 100);
  const told = (bucket) => (valueOf(bucket) === null ? "not known" : `${isLowerBound(bucket) ? "at least " : ""}${amount(valueOf(bucket))}`);
  const levels = known.map((bucket) => ({
    ...bucket, level: height(valueOf(bucket)), low: height(bucket.min ?? 0), high: height(bucket.max ?? bucket.increase),
    title: `${told(bucket)}: ${between(bucket, coverage)}`,
  }));
  const summary = `${metric}: ${isTotal ? `up to ${amount(most)} counted in one ${interval}` : `from ${figure(least)} to ${amount(most)}`}. ` +
    `Samples cover ${coverage.percent}% of the period.`;
  const range = (bucket) => (bucket.samples ? `${figure(bucket.min)} to ${figure(bucket.max)}` : "");
  return [
    simulated(coverage),
    truncated && notice("warn", `There is more: from ${cameraTime(values.at(-1).start, coverage)} on, nothing is loaded.`),
    quiet(summary, isTotal && " With gaps or resets, a count is a lower bound."),
    chart("plot", summary, unknownBlocks(coverage, buckets, "no samples"), steps(coverage, levels, coverage.gaps),
      [...new Set([least, most])].map((value) => gridLine(height(value), amount(value)))),
    timeAxis(coverage),
    legend({
      mean: `${isTotal ? "counted in" : "average of"} each ${interval}`, range: !isTotal && "lowest to highest",
      ...unknownNames(coverage, "no samples"),
    }),
    folded(`Values by ${interval}`, table(["From", isTotal ? "Counted" : "Average", isTotal ? "Resets" : "Range", "Sampled"],
      buckets.map((bucket) => [cameraTime(bucket.start, coverage), told(bucket), isTotal ? bucket.resets : range(bucket), share(bucket)]))),
  ];
}
