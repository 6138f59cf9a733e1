// The keys.

const stepFrame = direction => selectFrame(frames[frames.indexOf(view.frame) + direction]);
const isFocusIn = id => byId(id).contains(document.activeElement);

// A shader is there to be read, so its tab scrolls unless the list has the focus.
const scrollingOr = (pages, otherwise) => () => {
  const pane = byId("tab");
  if (isFocusIn("details") || (view.tab === "shaders" && !isFocusIn("draws")))
    pane.scrollTop += clamp(pages * 0.9 * pane.clientHeight, -pane.scrollHeight, pane.scrollHeight);
  else
    otherwise();
};

const sideways = direction => () => (isFocusIn("tabs") ? stepTab : stepFrame)(direction);

function raiseTabByKey({name}) {
  raiseTab(name);
  if (name === "shaders")
    byId("tab").focus();
}

function clearFilter() {
  change({filter: ""});
  if (isFocusIn("filter"))
    byId("list").focus();
  // The next key may come before the next refresh, and must find the box empty.
  renderNow();
}

const shortcuts = [
  {names: "Up, Down", help: "The previous or next draw",
   keys: {arrowup: () => select(neighbour(-1)), arrowdown: () => select(neighbour(1))}},
  {names: "Left, Right", help: "The previous or next frame", keys: {arrowleft: sideways(-1), arrowright: sideways(1)}},
  {names: "Page Up, Page Down", help: "The same; in a shader, or any tab that has the focus, they scroll",
   keys: {pageup: scrollingOr(-1, () => stepFrame(-1)), pagedown: scrollingOr(1, () => stepFrame(1))}},
  {names: "Home, End", help: "The list's first or last draw; they too scroll a tab",
   keys: {home: scrollingOr(-Infinity, () => selectEnd(0)), end: scrollingOr(Infinity, () => selectEnd(-1))}},
  {names: "B, Shift+B", help: "The next or previous bookmark", keys: {b: event => stepBookmark(event.shiftKey ? -1 : 1)}},
  {names: "M", help: "Back to the author's draw and pixel", keys: {m: goToMarks}},
  {names: "/, Escape", help: "Filter the draws of all frames, or stop that",
   keys: {"/": () => [byId("filter").focus(), byId("filter").select()], escape: clearFilter}},
  {names: "A", help: "The next attachment", keys: {a: nextAttachment}},
  {names: "D", help: "The device's picture of the frame, or back",
   keys: {d: () => chooseOfFrame("device", "This report has no picture of this frame from the device.")}},
  {names: "X", help: "Where the replay differs from the device, or back",
   keys: {x: () => chooseOfFrame("difference", `There is no difference to show: the replay ${verdictOf(view.frame)[1]}.`)}},
  {names: "C", help: "Where the picture differs from the frame before, or back", keys: {c: toggleCompare}},
  {names: "+, −, F, 1", help: "Zoom in or out, fit the picture, or show it at its size",
   keys: {"+": () => zoomBy(2), "=": () => zoomBy(2), "-": () => zoomBy(1 / 2), f: fitPicture, 1: showActualSize}},
  {names: "Shift and an arrow", help: "Move the marked pixel", keys: {
    "shift+arrowleft": event => movePixel(-1, 0, event.repeat), "shift+arrowright": event => movePixel(1, 0, event.repeat),
    "shift+arrowup": event => movePixel(0, -1, event.repeat), "shift+arrowdown": event => movePixel(0, 1, event.repeat)}},
  {names: "Wheel, drag, click", help: "Zoom, pan, and mark a pixel; with fingers, pinch, drag and tap", keys: {}},
  {names: tabs.map(tab => tab.key.toUpperCase()).join(", "), help: tabs.map(titleOf).join(", "),
   keys: Object.fromEntries(tabs.map(tab => [tab.key, () => raiseTabByKey(tab)]))},
  {names: "?", help: "These keys", keys: {"?": () => byId("keys").showModal()}},
];
const actions = new Map(shortcuts.flatMap(({keys}) => Object.entries(keys)));
const typingActions = new Map([["enter", acceptFilter], ...["arrowup", "arrowdown", "escape"].map(key => [key, actions.get(key)])]);

function handleKey(event) {
  const key = (event.shiftKey && event.key.startsWith("Arrow") ? "shift+" : "") + event.key.toLowerCase();
  const action = (isFocusIn("filter") ? typingActions : actions).get(key);
  const isForFrameMenu = isFocusIn("frames") && key.length > 1 && key !== "escape";
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("keys").open || isForFrameMenu)
    return;
  event.preventDefault();
  noteKeyTime(event);
  action(event);
}
