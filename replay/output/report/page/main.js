// The selection, the frame around the panels, and the keys.

const tabs = [
  {key: "i", title: "Summary", content: summaryTab, isFixed: true},
  {key: "u", title: "State", content: stateTab},
  {key: "s", title: "Shaders", content: shadersTab},
  {key: "t", title: "Timing", content: timingTab},
  {key: "w", title: "Findings", content: findingsTab},
];
let currentTab = tabs[0];

function showTab() {
  fill(byId("tabs"), tabs.map(tab => {
    const made = button(on(tab === currentTab), tab.title, () => raiseTab(tab));
    made.setAttribute("role", "tab");
    made.setAttribute("aria-selected", tab === currentTab);
    return withProperties(made, {title: `Key: ${tab.key.toUpperCase()}`});
  }));
  fill(byId("tab"), currentTab.content());
}

function raiseTab(tab) {
  currentTab = tab;
  showTab();
  byId("tab").scrollTop = 0;
}

function showChips() {
  const [color, words] = verdictOf(selection.frame), notices = facts.notices.length;
  fill(byId("chips"),
    button(`.${color}`, `Replay of frame ${selection.frame.frame} ${words}`, () => raiseTab(tabs[0])),
    facts.findings && button(`.${findings[0]?.severity ?? "muted"}`, counted(findings.length, "finding"),
                             () => raiseTab(tabs[4])),
    button(notices ? ".warning" : ".muted", counted(notices, "notice"), () => raiseTab(tabs[4])));
}

function select(draw, frame = framesByNumber.get(draw?.frame)) {
  if (!frame)
    return;
  // The device's picture belongs to a frame, and would hide that a step does anything.
  if (viewer.choice === "device" && frame === selection.frame)
    viewer.choice = "";
  Object.assign(selection, {frame, draw});
  fill(byId("place"), `Frame ${frame.frame}`, draw && `, draw ${draw.draw}`);
  fill(byId("call"), draw && [`call ${draw.call}: ${draw.text}`, draw.error && element("span.bad", ` → ${draw.error}`)]);
  showChips();
  showList();
  showViewer();
  if (!currentTab.isFixed)
    showTab();
}

const goTo = place => select(drawNear(place), framesByNumber.get(place.frame));

// Keeps the draw's number, or goes from one last draw to another.
function selectFrame(frame) {
  const isLast = selection.draw === selection.frame.list.at(-1);
  if (frame)
    select((isLast ? null : frame.list[selection.draw.draw]) ?? frame.list.at(-1), frame);
}

function goToMarks() {
  Object.assign(viewer, {pixel: facts.marks.pixel, choice: ""});
  const focus = frames.find(frame => frame.frame === facts.info.focus_frame) ?? frames[0];
  if (facts.selected)
    goTo(facts.selected);
  else
    select(focus.list.at(-1), focus);
}

function nextBookmark() {
  const marked = draws.filter(draw => draw.isBookmarked);
  select(marked.find(draw => draw.index > (selection.draw?.index ?? -1)) ?? marked[0]);
}

function showBanners() {
  const {info, marks} = facts;
  fill(byId("banners"),
    marks.note ? element("p.banner.note", element("b", "Note"), marks.note) : null,
    facts.notices.some(notice => notice.code === "redacted") && element("p.banner.warning",
      "This capture is redacted: patterns stand in for what was removed, so the pictures are not what the device showed. The summary lists what remains."),
    (info.ending || !info.complete) && element("p.banner.warning", sentence(endingOf(info))),
    facts.problems.map(({cause, at, consequence}) => element("p.banner.bad",
      `In replay, ${cause}`, at && [" in ", linkTo(at), `, ${at.text}`], `. ${consequence}`)));
}

const stepFrame = direction => selectFrame(frames[frames.indexOf(selection.frame) + direction]);
const shortcuts = [
  {names: "Up, Down", help: "The previous or next draw",
   keys: {arrowup: () => select(neighbour(-1)), arrowdown: () => select(neighbour(1))}},
  {names: "Page Up, Page Down", help: "The previous or next frame",
   keys: {pageup: () => stepFrame(-1), pagedown: () => stepFrame(1)}},
  {names: "Home, End", help: "The frame's first or last draw",
   keys: {home: () => select(selection.frame.list[0]), end: () => select(selection.frame.list.at(-1))}},
  {names: "B", help: "The next bookmark", keys: {b: nextBookmark}},
  {names: "M", help: "Back to the author's draw and pixel", keys: {m: goToMarks}},
  {names: "/", help: "Filter the draws", keys: {"/": () => byId("filter").select()}},
  {names: "A", help: "The next attachment", keys: {a: nextAttachment}},
  {names: "D", help: "The device's picture of the frame, or back", keys: {d: () => choose("device")}},
  {names: "F, 1", help: "Fit the picture, or show it at its size", keys: {f: () => setZoom(0), 1: () => setZoom(1)}},
  {names: "Wheel, drag, click", help: "Zoom, pan, and pick a pixel", keys: {}},
  ...tabs.map(tab => ({names: tab.key.toUpperCase(), help: `Show ${tab.title}`, keys: {[tab.key]: () => raiseTab(tab)}})),
  {names: "?", help: "These keys", keys: {"?": () => byId("keys").showModal()}},
];
const actions = new Map(shortcuts.flatMap(({keys}) => Object.entries(keys)));

function handleKey(event) {
  const key = event.key.toLowerCase(), isTyping = event.target === byId("filter");
  if (isTyping && (key === "enter" || key === "escape"))
    event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open || event.target === byId("frames") ||
      (isTyping && key !== "arrowup" && key !== "arrowdown") || !actions.has(key))
    return;
  event.preventDefault();
  actions.get(key)();
}

function start() {
  const program = facts.info.command[0]?.split("/").at(-1);
  const origin = [program, facts.info.board.model ?? facts.info.device.GL_RENDERER].filter(Boolean).join(" on ");
  document.title = visible(`${origin} – jgfx report`);
  fill(byId("origin"), origin);
  fill(byId("key-list"), pairs(shortcuts.map(({names, help}) => [names, help])));
  byId("show-keys").onclick = () => byId("keys").showModal();
  document.addEventListener("keydown", handleKey);
  showBanners();
  setUpList();
  setUpViewer();
  showTab();
  goToMarks();
}

start();
