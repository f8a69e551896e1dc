// Charts over time. Places are percentages, so that text and hatching keep their size at any width.
// A span is { start, end }, both as the tools write them: ISO 8601 in the camera's offset.

import { h } from "./dom.js";

const HOUR = 3_600_000;
const ms = (time) => new Date(time).getTime();
const percent = (share) => `${(share * 100).toFixed(3)}%`;
let patterns = 0;

export const offsetOf = (iso) => iso.slice(-6);

// The offset is named where it is not the period's, as before a daylight-saving change.
export function cameraTime(iso, period) {
  const zone = offsetOf(iso) === offsetOf(period.end) ? "" : ` UTC${offsetOf(iso)}`;
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)}${zone}`;
}

// Each bucket lasts until the next one starts.
export const withEnds = (buckets, end) => buckets.map((each, index) => ({ ...each, end: buckets[index + 1]?.start ?? end }));

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const shareOf = (period, time) => Math.min(Math.max((ms(time) - ms(period.start)) / (ms(period.end) - ms(period.start)), 0), 1);

// `bottom` and `top` are shares of the chart's height.
export function block(period, span, kind, title, bottom = 0, top = 1) {
  const [left, right] = [shareOf(period, span.start), shareOf(period, span.end)];
  const place = { x: percent(left), width: percent(Math.max(right - left, 0.001)), y: percent(1 - top), height: percent(top - bottom) };
  return svg("rect", { class: kind, ...place }, title && svg("title", {}, title));
}

// Blocks of the kinds `unknown` and `partly` are hatched.
export function chart(kind, description, ...marks) {
  const id = `hatch-${++patterns}`;
  const hatch = svg("pattern", { id, width: 6, height: 6, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" },
    svg("rect", { class: "hatch-back", width: 6, height: 6 }), svg("rect", { class: "hatch", width: 1.5, height: 6 }));
  const drawing = svg("svg", { class: `chart ${kind}`, role: "img", "aria-label": description }, hatch, marks);
  for (const mark of drawing.querySelectorAll(".unknown, .partly")) mark.setAttribute("fill", `url(#${id})`);
  return drawing;
}

function without(span, gaps) {
  const pieces = [];
  let start = ms(span.start);
  for (const gap of gaps.filter((each) => ms(each.start) < ms(span.end) && ms(each.end) > ms(span.start))) {
    if (ms(gap.start) > start) pieces.push({ start, end: ms(gap.start) });
    start = ms(gap.end);
  }
  return start < ms(span.end) ? [...pieces, { start, end: ms(span.end) }] : pieces;
}

// A level for each step ({ start, end, level, low, high, title }), and no line across a gap or a missing step.
export function steps(period, all, gaps) {
  const pieces = all.flatMap((step) => without(step, gaps).map((piece) => ({ ...step, ...piece })));
  const line = (start, from, end, to) => svg("line", {
    class: "level", x1: percent(shareOf(period, start)), y1: percent(1 - from), x2: percent(shareOf(period, end)), y2: percent(1 - to),
  });
  return pieces.map((piece, index) => [
    block(period, piece, "range", piece.title, piece.low, piece.high),
    pieces[index - 1]?.end === piece.start && line(piece.start, pieces[index - 1].level, piece.start, piece.level),
    line(piece.start, piece.level, piece.end, piece.level),
  ]);
}

export const gridLine = (height, text) => [
  svg("line", { class: "grid", x1: 0, x2: "100%", y1: percent(1 - height), y2: percent(1 - height) }),
  svg("text", { class: "figure", x: 4, y: percent(1 - height), dy: -4 }, text),
];

export function timeAxis(period) {
  const [start, end] = [ms(period.start), ms(period.end)];
  const shift = -ms(`1970-01-01T00:00:00${offsetOf(period.end)}`);
  const step = HOUR * [4, 48, 168].find((hours) => (end - start) / HOUR / hours < 7);
  const style = step < 24 * HOUR ? { timeStyle: "short", hourCycle: "h23" } : { month: "short", day: "numeric" };
  const ticks = [];
  for (let time = Math.ceil((start + shift) / step) * step - shift; time < end; time += step) {
    const share = shareOf(period, time);
    const hasRoom = share > 0.06 && share < 0.94;
    const text = new Date(time + shift).toLocaleString([], { ...style, timeZone: "UTC" });
    ticks.push(svg("line", { class: "tick", x1: percent(share), x2: percent(share), y2: 5 }),
      hasRoom && svg("text", { x: percent(share), y: 18, "text-anchor": "middle" }, text));
  }
  return svg("svg", { class: "axis", "aria-hidden": true }, ticks);
}

// The names by kind of block.
export function legend(names) {
  const swatch = (kind) => chart("swatch", "", svg("rect", { class: kind, width: "100%", height: "100%" }));
  return h("div", { className: "row legend", ariaHidden: "true" },
    Object.entries(names).filter(([, name]) => name).map(([kind, name]) => h("span", {}, swatch(kind), name)));
}
