// Draws a report. The data is that of `graphcc inspect --json`, and each entry also has a `plan`:
//
//   steps:   [{title, flops, bytes, runs, runs_exactly, inside, ops, sources, reads, writes}]
//   buffers: [{offset, first, last} and the fields of a tensor]
//
// A tensor is {type, bytes}, with the `step` that makes it and the `input` or `output` that it is.
// Text from the model reaches the page only as text nodes.
"use strict";

const ROW_HEIGHT = 22;
const LANE_WIDTH = 12;
const MAX_LANES_WIDTH = 180;
const MAX_LISTED = 200;

const KINDS = {
  product: /dot/,
  reduction: /reduce|accumulate/,
  other: /sort|exchange|ties|dft|custom|while|case|scatter/,
};

const data = JSON.parse(document.getElementById("data").textContent);
let entry;
let steps;
let shown;  // The steps that pass the filter.
let chosen = null;

const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
const total = (step, field) => step[field] * step.runs;
const mentions = (texts, wanted) => texts.join().toLowerCase().includes(wanted);

function fill(node, children) {
  node.replaceChildren();
  for (const child of children) node.append(child);
  return node;
}

function html(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function scaled(value, base, units) {
  let power = 0;
  for (; value >= base && power + 1 < units.length; ++power) value /= base;
  return value.toFixed(power === 0 || value >= 100 ? 0 : value >= 10 ? 1 : 2) + units[power];
}

const formatBytes = (bytes) => scaled(bytes, 1024, [" B", " KiB", " MiB", " GiB", " TiB"]);
const formatCount = (count) => scaled(count, 1000, [" ", " k", " M", " G", " T", " P"]);
const formatFlops = (flops) => formatCount(flops) + "FLOP";

function kindOf(step) {
  const mainOp = step.title.split(" ")[0];
  const kind = Object.keys(KINDS).find((name) => KINDS[name].test(mainOp));
  return kind ?? (step.flops > 0 ? "elementwise" : "movement");
}

// Adds to each step its number, its kind and the later steps that read it.
function linkSteps(planned) {
  const linked = planned.map((step, id) =>
    ({ ...step, id, title: shortTitle(step.title), kind: kindOf(step), readers: [] }));
  for (const step of linked) {
    for (const source of new Set(step.reads.map((tensor) => tensor.step))) {
      if (source < step.id) linked[source].readers.push(step.id);
    }
  }
  return linked;
}

function drawTotals() {
  const note = entry.loops_of_unknown_length > 0 ? " (one step of open loops)" : "";
  const totals = [
    ["Model's arithmetic" + note, formatFlops(entry.flops)],
    ["Kernels' arithmetic", formatFlops(sum(steps.map((step) => total(step, "flops"))))],
    ["Traffic", formatBytes(sum(steps.map((step) => total(step, "bytes"))))],
    ["Steps", steps.length],
    ["Weights", formatBytes(data.weight_bytes)],
    ["Workspace", formatBytes(entry.workspace_bytes)],
  ];
  fill(byId("totals"), totals.map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

function drawMemory() {
  const buffers = entry.plan.buffers;
  const top = largest(buffers.map((buffer) => buffer.offset + buffer.bytes));
  byId("memory").classList.toggle("empty", top === 0);
  if (top === 0) {
    return fill(byId("memory"), [svg("text", { y: 30 }, "No tensor lies in the workspace.")]);
  }
  const { width, height } = byId("memory").getBoundingClientRect();
  const x = (step) => 68 + (width - 78) * step / steps.length;
  const y = (bytes) => 10 + (height - 32) * (1 - bytes / top);
  const marks = [0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
    svg("line", { x1: x(0), x2: x(steps.length), y1: y(share * top), y2: y(share * top) }),
    svg("text", { x: x(0) - 6, y: y(share * top) + 4, "text-anchor": "end" },
      formatBytes(share * top)),
  ]);
  const decade = 10 ** Math.max(0, Math.floor(Math.log10(steps.length / 2)));
  for (let step = 0; step < steps.length; step += decade) {
    marks.push(svg("text", { x: x(step + 0.5), y: height - 6, "text-anchor": "middle" }, step));
  }
  const boxes = buffers.map(({ type, bytes, offset, first, last, step }) => {
    const box = svg("rect", {
      class: steps[step]?.kind ?? "movement",
      "data-steps": step ?? first,
      x: x(first), width: x(last + 1) - x(first),
      y: y(offset + bytes), height: Math.max(1, y(0) - y(bytes)),
    }, svg("title", {}, `${type}, ${formatBytes(bytes)}, steps ${first} to ${last}`));
    box.onclick = () => choose(step ?? first);
    return box;
  });
  fill(byId("memory"), marks.concat(boxes));
}

// Each step takes the first lane that is free, and keeps it until its last reader.
function assignLanes() {
  const busyUntil = [];
  return steps.map((step) => {
    const free = busyUntil.findIndex((last) => last <= step.id);
    const lane = free < 0 ? busyUntil.length : free;
    busyUntil[lane] = step.readers.at(-1) ?? step.id;
    return lane;
  });
}

// Returns the width that the edges take.
function drawEdges() {
  const lanes = assignLanes();
  const count = largest(lanes) + 1;
  const pitch = Math.min(LANE_WIDTH, MAX_LANES_WIDTH / count);
  const x = (id) => 8 + lanes[id] * pitch;
  const y = (id) => (id + 0.5) * ROW_HEIGHT;
  const edges = steps.flatMap(({ id, kind, readers }) => readers.map((reader) => svg("path", {
    class: kind,
    "data-steps": `${id} ${reader}`,
    d: `M${x(id)} ${y(id)} V${y(reader - 0.7)} Q${x(id)} ${y(reader)} ${x(reader)} ${y(reader)}`,
  })));
  const nodes = steps.map(({ id, kind }) =>
    svg("circle", { class: kind, cx: x(id), cy: y(id), r: 4 }));
  const width = 8 + count * pitch;
  Object.assign(fill(byId("edges"), edges.concat(nodes)).style,
    { width: `${width}px`, height: `${steps.length * ROW_HEIGHT}px` });
  return width;
}

function bar(value, most, format) {
  const cell = html("span", { className: "bar" }, value > 0 ? format(value) : "");
  cell.style.setProperty("--share", `${100 * value / (most || 1)}%`);
  return cell;
}

// The end of a scoped name tells more than its start, and a line more than a bare op's name.
function shortSource([name, line] = ["", ""]) {
  const tail = name.replace(/^jit\([^/]*\)\//, "").split("/").slice(-3).join("/");
  if (line === name || !/:\d+$/.test(line)) return tail;
  return tail.includes("/") ? `${tail} ${line}` : `${line} ${tail}`;
}

// "dot+dot+dot+reduce" becomes "3*dot+reduce", with a multiplication sign.
function shortTitle(title) {
  const counted = (run, op) => `${run.split("+").length}\u00d7${op}`;
  return title.replace(/\b(\w+)(?:\+\1\b)+/g, counted).replace("->", "\u2192");
}

function makeRow(step, most, wanted) {
  const source = step.sources.find((names) => mentions(names, wanted)) ?? step.sources[0];
  const [mainOp, ...shapes] = step.title.split(" ");
  const runs = step.inside.length === 0 ? "" :
    html("i", {}, "\u00d7" + (step.runs_exactly ? step.runs : "?"));
  const row = html("div", { className: `row ${step.kind}`, onclick: () => choose(step.id) },
    html("span", {}, step.id),
    html("span", { title: step.title }, runs, html("b", {}, mainOp), " " + shapes.join(" ")),
    html("span", { title: source?.[0] ?? "" }, shortSource(source)),
    bar(total(step, "flops"), most.flops, formatCount),
    bar(total(step, "bytes"), most.bytes, formatBytes));
  row.dataset.steps = step.id;
  return row;
}

function drawRows() {
  const wanted = byId("filter").value.trim().toLowerCase();
  const order = byId("order").value;
  shown = steps.filter((step) =>
    mentions([step.title, Object.keys(step.ops), step.sources], wanted));
  byId("count").textContent = wanted ? `${shown.length} of ${steps.length} steps` : "";
  if (order) shown.sort((a, b) => total(b, order) - total(a, order));
  const mostOf = (field) => largest(steps.map((step) => total(step, field)));
  const most = { flops: mostOf("flops"), bytes: mostOf("bytes") };
  fill(byId("rows"), shown.map((step) => makeRow(step, most, wanted)));
  fill(byId("edges"), []);
  document.body.style.setProperty("--lanes", `${wanted || order ? 0 : drawEdges()}px`);
  highlight();
}

// Each item is its text, a remark at its right, and the step that it leads to.
function list(title, items) {
  if (items.length === 0) return [];
  const lines = items.slice(0, MAX_LISTED).map(([text, remark, step]) => html("li",
    step === undefined ? {} : { className: "link", onclick: () => goTo(step) },
    html("span", {}, remark), text));
  if (items.length > MAX_LISTED) lines.push(html("li", {}, `${items.length - MAX_LISTED} more`));
  return [html("h3", {}, title), fill(html("ul", {}), lines)];
}

const listOps = (ops) => list("Ops", Object.entries(ops).sort((a, b) => b[1] - a[1]));

function describeEntry() {
  const ports = (all) => all.map((port) => [port.name, port.type]);
  const costliest = steps.toSorted((a, b) => total(b, "flops") - total(a, "flops")).slice(0, 5);
  return [
    html("h2", {}, "Model"),
    html("p", { className: "muted" },
      "Click a step or a tensor for its details. The arrow keys move, and Escape comes back here."),
    ...list("Inputs", ports(entry.inputs)),
    ...list("Outputs", ports(entry.outputs)),
    ...list("Most arithmetic", costliest.map((step) =>
      [`#${step.id} ${step.title}`, formatFlops(total(step, "flops")), step.id])),
    ...listOps(entry.ops ?? {}),
  ];
}

function describeStep(step) {
  const port = (ports, index, role) => ports[index] ? `${role} ${ports[index].name}` : "state";
  const origin = ({ step: maker, input }) => maker !== undefined ? `from #${maker}` :
    input !== undefined ? port(entry.inputs, input, "input") : "weight";
  const use = ({ output, bytes }) =>
    output === undefined ? formatBytes(bytes) : port(entry.outputs, output, "output");
  return [
    html("h2", {}, `#${step.id} ${step.title}`),
    ...list("Cost of one run", [
      ["Arithmetic", formatFlops(step.flops)],
      ["Traffic", formatBytes(step.bytes)],
      ["FLOP for each byte", (step.flops / (step.bytes || 1)).toFixed(1)],
    ]),
    ...list("Inside", step.inside.map((place) => [place, ""])),
    ...list("Reads", step.reads.map((tensor) => [tensor.type, origin(tensor), tensor.step])),
    ...list("Writes", step.writes.map((tensor) => [tensor.type, use(tensor)])),
    ...list("Read by", step.readers.map((id) => [steps[id].title, `#${id}`, id])),
    ...list("Sources", step.sources.map(([name, line]) => [name, line === name ? "" : line])),
    ...listOps(step.ops),
  ];
}

function highlight() {
  for (const node of document.querySelectorAll(".chosen")) node.classList.remove("chosen");
  for (const node of document.querySelectorAll(`[data-steps~="${chosen}"]`)) {
    node.classList.add("chosen");
  }
  const ids = new Set(shown.map((step) => step.id));
  for (const box of byId("memory").querySelectorAll("rect")) {
    box.classList.toggle("faded", !ids.has(Number(box.dataset.steps)));
  }
}

function choose(id) {
  chosen = steps[id] ? id : null;
  highlight();
  fill(byId("details"), chosen === null ? describeEntry() : describeStep(steps[id]));
  byId("details").scrollTop = 0;
}

function goTo(id) {
  choose(id);
  byId("rows").querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  if (event.target.matches("input, select")) return;
  if (event.key === "Escape") choose(null);
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = shown[shown.findIndex((step) => step.id === chosen) + move];
  if (chosen === null || !next) return;
  event.preventDefault();
  goTo(next.id);
}

function showEntry(index) {
  entry = data.entries[index];
  steps = linkSteps(entry.plan.steps);
  document.title = byId("model").textContent = entry.model.split("/").filter(Boolean).at(-1);
  drawTotals();
  drawRows();
  drawMemory();
  choose(null);
}

document.body.style.setProperty("--row", `${ROW_HEIGHT}px`);
byId("target").textContent = `compiled by graphcc for ${data.target}`;
fill(byId("legend"), ["product", "reduction", "elementwise", "movement", "other"].map((kind) =>
  html("span", { className: kind }, kind)));
fill(byId("entry"), data.entries.map(({ name }) => html("option", {}, name)));
byId("entry").hidden = data.entries.length === 1;
byId("entry").onchange = () => showEntry(byId("entry").selectedIndex);
byId("filter").oninput = byId("order").onchange = drawRows;
window.onkeydown = onKey;
window.onresize = () => {
  drawMemory();
  highlight();
};
showEntry(0);
// An address that ends in #12 opens at that step.
window.onhashchange = () => goTo(parseInt(location.hash.slice(1), 10));
if (location.hash) window.onhashchange();
