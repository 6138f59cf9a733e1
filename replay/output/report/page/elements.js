// Builds elements and phrases. The capture's texts only ever become text nodes.

const byId = id => document.getElementById(id);

// Control characters, and those that turn the text around, are shown as escapes.
function visible(text) {
  return String(text).replace(/\r\n/g, "\n").replace(
    /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, character => {
      const code = character.charCodeAt(0);
      return (code < 128 ? "\\x" : "\\u") + code.toString(16).padStart(code < 128 ? 2 : 4, "0");
    });
}

// Children may be nested lists; those that are null, undefined or false are left out.
function fill(parent, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false)
      fragment.append(child instanceof Node ? child : visible(child));
  }
  parent.replaceChildren(fragment);
  return parent;
}

// `kind` is a tag and its classes, as in "span.muted".
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  return fill(made, children);
}

function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes))
    made.setAttribute(name, value);
  return made;
}

const withProperties = Object.assign;
const on = isOn => isOn ? ".on" : "";
const button = (classes, text, onclick) => withProperties(element("button" + classes, text), {onclick});
const heading = (title, detail) => element("h2", title, detail ? element("span", detail) : null);
const toggle = (text, isOn, onclick, classes = "") =>
  withAttributes(button(classes + on(isOn), text, onclick), {"aria-pressed": Boolean(isOn)});
const remark = (...text) => element("p.muted", text);

// Rows of a name, a value, and whether to mark it as changed. Those without a value are left out.
// A matrix goes under its name, since it needs the whole width.
function pairs(rows, classes = "") {
  return element("table.pairs" + classes, element("colgroup", element("col")), rows.filter(row => row[1] !== null && row[1] !== undefined)
    .map(([name, value, hasChanged]) => element(hasChanged ? "tr.changed" : "tr",
      value.querySelector?.(".matrix") ? withProperties(element("td", element("div.muted", name), value), {colSpan: 2})
        : [element("th", name), element("td", value)])));
}

const areSame = (a, b) => a?.length === b.length && b.every((item, i) => item === a[i]);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Calls `compute` only when its arguments are not those of the last time.
function remembering(compute) {
  let inputs, result;
  return (...now) => {
    if (!areSame(inputs, now))
      [inputs, result] = [now, compute(...now)];
    return result;
  };
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
const named = (kind, object) => `${kind} ${object.name}` + (object.label ? ` “${object.label}”` : "");
const ownerOf = target => target.object === "window" ? "window" : named(target.object, target);

function sized(image) {
  return `${image.width} × ${image.height}` + (image.layers > 1 ? ` × ${image.layers}` : "") +
    ` ${image.format}` + (image.samples > 1 ? `, ${image.samples} samples` : "");
}

function duration(microseconds) {
  if (microseconds === undefined || microseconds === null)
    return "";
  return microseconds < 999.5 ? `${microseconds.toFixed(microseconds < 10 ? 1 : 0)} µs`
    : `${(microseconds / 1000).toFixed(microseconds < 1e4 ? 2 : 1)} ms`;
}

function placeOf(call) {
  const isDraw = Number.isInteger(call.draw) && call.is_draw !== false;
  return `frame ${call.frame}, ` + (isDraw ? `draw ${call.draw}` : `call ${call.call}`);
}
