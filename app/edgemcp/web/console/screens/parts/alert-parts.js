// The results of alert_query and monitor_list as tables, with what the monitors cannot vouch for.

import { cameraTime } from "../../lib/charts.js";
import { badge, button, counted, folded, h, notice, quiet, table } from "../../lib/dom.js";
import { deliveryStates } from "./watch-state.js";

const SEVERITY_TONES = { info: "", warning: "warn", critical: "bad" };
const ACTUAL_TONES = { watching: "good", stopped: "", unknown: "warn", not_watching: "bad", failing: "bad" };

const small = (...children) => h("small", {}, children);

function time(iso, period = { end: iso }) {
  const [date, ...rest] = cameraTime(iso, period).split(" ");
  return h("time", { dateTime: iso }, h("span", {}, date), " ", h("span", {}, rest.join(" ")));
}

// Shown whether or not there are alerts, so that a short list is never taken for an all-clear.
export function blindSpots({ coverage, observations }) {
  const holed = coverage.monitors.filter((each) => each.gap_count);
  const shares = holed.map(({ monitor, percent }) => `${monitor} ${percent}%`).join(", ");
  return [
    !coverage.monitors.length && notice("warn", "No monitor watched in the last 24 hours, so nothing could raise an alert."),
    holed.length > 0 && notice("warn", `Watched for only part of the last 24 hours: ${shares}. Nothing is known of the rest.`),
    observations.failed > 0 &&
      notice("bad", `${counted(observations.failed, "observation")} failed in the last 24 hours. Each may be a missed alert.`),
    observations.pending > 0 && notice("info", `Waiting for the vision model: ${counted(observations.pending, "observation")}.`),
    observations.held_back_by_cooldown > 0 &&
      quiet(`In the last 24 hours a cooldown held back ${counted(observations.held_back_by_cooldown, "alert")}.`),
    coverage.complete && !observations.failed &&
      quiet(`Watched all of the last 24 hours with no failed observation: ${coverage.monitors.map((each) => each.monitor).join(", ")}.`),
  ];
}

function failureTable({ observations, truncated, error }, period) {
  if (error) return notice("bad", error.message);
  const cells = (each) => [time(each.time, period), each.monitor, [each.reason, each.count && ` ×${each.count}`]];
  return [table(["Time", "Monitor", "Why"], observations.map(cells)), truncated && quiet(`These are the latest ${observations.length}.`)];
}

export function blindSpotDetails(coverage, failures) {
  const gaps = coverage.monitors.flatMap(({ monitor, longest_gaps: longest = [] }) =>
    longest.map(({ start, end }) => [monitor, time(start, coverage), time(end, coverage)]));
  const unlisted = coverage.monitors.reduce((sum, each) => sum + each.gap_count, 0) - gaps.length;
  return [
    failures && folded("Failed observations", failureTable(failures, coverage)),
    gaps.length > 0 && folded("When monitors were not watching",
      table(["Monitor", "From", "To"], gaps), unlisted > 0 && quiet(`Not listed: ${counted(unlisted, "shorter gap")}.`)),
  ];
}

export const noAlerts = (unacknowledged, isOlder) =>
  quiet(`No ${isOlder ? "older " : ""}${unacknowledged ? "unacknowledged " : ""}alert is stored.`);

function recording({ id, video }) {
  if (!video) return null;
  if (!video.has_video) return small(video.has_video === null ? "Recording unknown" : "No recording on the camera");
  return video.recordings.map(({ export_url: href, recordingid }) =>
    h("div", {}, href ? h("a", { href, ariaLabel: `Recording of alert ${id}` }, "Recording") : small(`Recording ${recordingid}`)));
}

export function alertTable({ alerts, coverage }, acknowledge) {
  const handled = (alert) => (alert.acknowledged
    ? [`Acknowledged by ${alert.acknowledged_by}`, small(cameraTime(alert.acknowledged_at, coverage)), alert.note && small(alert.note)]
    : !alert.test && button("Acknowledge", acknowledge(alert), { ariaLabel: `Acknowledge alert ${alert.id}` }));
  return table(["Time", "Severity", "Monitor", "What", "Delivery", "Handled"], alerts.map((alert) => [
    time(alert.time, coverage),
    alert.test ? badge("", "test") : badge(SEVERITY_TONES[alert.severity], alert.severity),
    !alert.test && alert.monitor,
    [h("strong", {}, alert.event), h("p", {}, alert.desc), alert.by_model && small("A vision model's words, which can be wrong."), recording(alert)],
    alert.delivery ? deliveryStates(alert.delivery) : small("No delivery on record"),
    handled(alert),
  ]));
}

export function monitorTable(monitors) {
  if (!monitors.length) return quiet("There is no monitor yet. Ask your agent to set one up, or import a file below.");
  return table(["Monitor", "Use case", "Stored", "Actual", "Last observation", "Last alert"], monitors.map((each) => [
    [h("strong", {}, each.name), small(`View area ${each.camera}`)],
    [each.use_case, each.plans.length > 0 && small(`Plans: ${each.plans.join(", ")}`)],
    each.stored,
    [badge(ACTUAL_TONES[each.actual], each.actual.replace("_", " ")), each.reason && small(each.reason)],
    each.last_observation ? time(each.last_observation.time) : "None",
    each.last_alert ? time(each.last_alert) : "None",
  ]));
}
