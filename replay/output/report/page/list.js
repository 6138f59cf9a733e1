// The frame's draws, or those of all frames that match the filter. Only the rows in sight exist.

const ROW_HEIGHT = 24;

function contextOf(draw) {
  const target = draw.kind === "dispatch" ? null : replayedState(draw)?.framebuffer.attachments[0];
  return draw.groups.join(" › ") || (target ? `Into ${target.name ? "" : "the "}${ownerOf(target)}` : "Outside groups");
}

const namesOf = draw => [...new Set([shapeOf(draw), programOf(draw)])].filter(Boolean).join(" · ");
const shortCall = draw => draw.text.replace(/^gl|\bGL_/g, "");
const marksOf = draw => (draw.call === facts.selected?.call ? "⚑" : "") + (draw.star ?? "");
// Case and accents do not count, and "us" finds "µs".
const folded = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("μ", "u");

// All that its row shows, its whole call, and the label of every object that it uses.
function searchTextOf(draw) {
  const state = replayedState(draw);
  const objects = state ? [
    ...draw.kind === "dispatch" ? [] : [state.framebuffer, ...state.framebuffer.attachments],
    ...usesProgram(draw) ? [...state.programs, ...state.textures, ...state.buffers] : [],
  ] : [];
  return draw.searchText ??= folded(visible([
    draw.draw, namesOf(draw), shortCall(draw), marksOf(draw), duration(draw[timeField]), contextOf(draw), draw.text,
    draw.error, ...objects.map(object => object.label)].join(" ")));
}

// Null without a filter.
const matchesOf = remembering(filter => {
  const words = folded(filter).split(/\s+/).filter(Boolean);
  return words.length ? draws.filter(draw => words.every(word => searchTextOf(draw).includes(word))) : null;
});

// Each is a `draw`, and a heading also has its `title`.
const rowsOf = remembering((listed, namesFrames) => {
  let last;
  return listed.flatMap(draw => {
    const title = (namesFrames ? `Frame ${draw.frame} › ` : "") + contextOf(draw);
    return title === last ? [{draw}] : [{draw, title: last = title}, {draw}];
  });
});

function drawRow(draw) {
  const severity = draw.problem || draw.error ? "error" : draw.findings[0]?.severity, names = namesOf(draw);
  const row = element("div.row" + on(draw === view.draw),
    element("span.number", draw.draw),
    element("span.text", names ? [names, " "] : null, element(names ? "span.faint" : "span", shortCall(draw))),
    marksOf(draw) ? element("span.warning", marksOf(draw)) : null,
    severity && element(`span.${severity}`, "●"),
    element("span.time", duration(draw[timeField])));
  return withAttributes(row, {
    id: `draw-${draw.index}`, role: "option", "aria-selected": draw === view.draw,
    title: visible([names, draw.text, draw.star && (draw.star === "★" ? "Bookmarked" : "Stands in for a bookmarked call"),
                    ...draw.findings.map(finding => finding.message)].filter(Boolean).join("\n")),
  });
}

// Only when one of these changes, so that the reader can scroll away.
const scrollToDraw = remembering((rows, draw, height) => {
  const pane = byId("list"), top = rows.findIndex(row => row.draw === draw && !row.title) * ROW_HEIGHT;
  byId("rows").style.height = `${rows.length * ROW_HEIGHT}px`;
  pane.scrollTop = top < 0 ? 0 : Math.max(Math.min(pane.scrollTop, top - 2 * ROW_HEIGHT), top + 3 * ROW_HEIGHT - height);
});

function countText(matches, frame) {
  const timed = timeField === "device_us" ? ", timed on the device" : ", timed in replay";
  if (!matches)
    return counted(frame.list.length, "draw") + (frame.list.some(draw => timeField in draw) ? timed : "");
  return `${matches.length.toLocaleString("en")} of ${counted(draws.length, "draw")} ${matches.length === 1 ? "matches" : "match"}` +
    (matches.length && frames.length > 1 ? `, in ${counted(new Set(matches.map(draw => draw.frame)).size, "frame")}` : "");
}

function renderList() {
  const {frame, draw, filter} = view, pane = byId("list"), matches = matchesOf(filter);
  const rows = rowsOf(matches ?? frame.list, Boolean(matches) && frames.length > 1);
  byId("frames").selectedIndex = frames.indexOf(frame);
  if (byId("filter").value !== filter)
    byId("filter").value = filter;
  region("count", [rows], () => countText(matches, frame));
  scrollToDraw(rows, draw, pane.clientHeight);
  const first = Math.floor(pane.scrollTop / ROW_HEIGHT), count = Math.ceil(pane.clientHeight / ROW_HEIGHT) + 1;
  region("rows", [rows, draw, first, count], () => !rows.length
    ? element("p", matches ? "No draw matches." : "This frame has no draws.")
    : rows.slice(first, first + count).map((row, i) => {
      const made = row.title ? element("div.row.heading", element("span.text", row.title)) : drawRow(row.draw);
      made.style.top = `${(first + i) * ROW_HEIGHT}px`;
      return withProperties(made, {onclick: () => select(row.draw, undefined, null)});
    }));
  pane.setAttribute("aria-activedescendant", draw ? `draw-${draw.index}` : "");
}

// Under a filter, among the draws that match it.
function neighbour(direction) {
  const {frame, draw} = view, matches = matchesOf(view.filter);
  if (draw && !matches)
    return draws[draw.index + direction];
  return (matches ?? draws)[direction > 0 ? "find" : "findLast"](
    other => (other.frame - frame.frame || other.draw - draw.draw) * direction > 0);
}

const selectEnd = at => select((matchesOf(view.filter) ?? view.frame.list).at(at));

function acceptFilter() {
  const matches = matchesOf(view.filter);
  if (matches && !matches.includes(view.draw))
    select(matches.find(draw => draw.frame === view.frame.frame) ?? matches[0]);
  byId("list").focus();
}

function setUpList() {
  fill(byId("frames"), frames.map(frame => element("option", `Frame ${frame.frame}`)));
  byId("frames").onchange = event => selectFrame(frames[event.target.selectedIndex]);
  byId("filter").oninput = event => change({filter: event.target.value}, "filter");
  byId("list").onscroll = requestRender;
}
