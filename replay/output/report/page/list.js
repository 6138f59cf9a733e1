// The frame's draws. Only the rows in sight exist.

const ROW_HEIGHT = 22;
const list = {rows: [], frame: null};

function contextOf(draw) {
  const target = draw.kind === "dispatch" ? null : replayedState(draw)?.framebuffer.attachments[0];
  return draw.groups.join(" › ") || (target ? `Into ${target.name ? "" : "the "}${ownerOf(target)}` : "");
}

function programOf(draw) {
  return usesProgram(draw) ? replayedState(draw)?.programs[0]?.label ?? "" : "";
}

function arrangeList() {
  const words = byId("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
  let last = "";
  list.frame = selection.frame;
  list.rows = [];
  for (const draw of selection.frame.list) {
    const context = contextOf(draw);
    const text = `${draw.draw} ${draw.text} ${context} ${programOf(draw)}`.toLowerCase();
    if (!words.every(word => text.includes(word)))
      continue;
    if (context !== last)
      list.rows.push({draw, title: (last = context) || "Outside groups"});
    list.rows.push({draw});
  }
  byId("rows").style.height = `${list.rows.length * ROW_HEIGHT}px`;
}

function drawRow(draw) {
  const severity = draw.problem || draw.error ? "error" : draw.findings[0]?.severity;
  const program = programOf(draw);
  const row = element("div.row" + on(draw === selection.draw),
    element("span.number", draw.draw),
    element("span.text", program ? [program, " "] : null,
            element(program ? "span.faint" : "span", draw.text.replace(/^gl|\bGL_/g, ""))),
    draw.isBookmarked && element("span.warning", "★"),
    severity && element(`span.${severity}`, "●"),
    element("span.time", duration(draw[timeField])));
  row.setAttribute("role", "option");
  row.setAttribute("aria-selected", draw === selection.draw);
  row.title = visible([draw.text, ...draw.findings.map(finding => finding.message)].join("\n"));
  return row;
}

function showRows() {
  const first = Math.floor(byId("list").scrollTop / ROW_HEIGHT);
  const rows = list.rows.slice(first, first + Math.ceil(byId("list").clientHeight / ROW_HEIGHT) + 1);
  fill(byId("rows"), rows.map(({draw, title}, i) => {
    const row = title ? element("div.row.heading", element("span.text", title)) : drawRow(draw);
    row.style.top = `${(first + i) * ROW_HEIGHT}px`;
    return withProperties(row, {onclick: () => select(draw)});
  }), !list.rows.length &&
    element("p", selection.frame.list.length ? "No draw matches." : "This frame has no draws."));
}

function showList() {
  if (list.frame !== selection.frame)
    arrangeList();
  const pane = byId("list");
  const top = list.rows.findIndex(row => row.draw === selection.draw && !row.title) * ROW_HEIGHT;
  if (top >= 0) {
    pane.scrollTop = Math.max(Math.min(pane.scrollTop, top - 2 * ROW_HEIGHT),
                              top + 3 * ROW_HEIGHT - pane.clientHeight);
  }
  byId("frames").selectedIndex = frames.indexOf(selection.frame);
  showRows();
}

// Under a filter, among the frame's draws that match it.
function neighbour(direction) {
  const {frame, draw} = selection;
  if (byId("filter").value.trim()) {
    const rows = direction > 0 ? list.rows : [...list.rows].reverse();
    return rows.find(row => (row.draw.index - draw.index) * direction > 0)?.draw;
  }
  if (draw)
    return draws[draw.index + direction];
  return (direction > 0 ? draws : [...draws].reverse()).find(
    other => (other.frame - frame.frame) * direction > 0);
}

function setUpList() {
  fill(byId("frames"), frames.map(frame => element("option", `Frame ${frame.frame}`)));
  byId("frames").onchange = event => {
    selectFrame(frames[event.target.selectedIndex]);
    event.target.blur();
  };
  byId("filter").oninput = () => {
    arrangeList();
    showList();
  };
  byId("list").onscroll = showRows;
  new ResizeObserver(showList).observe(byId("list"));
}

// The device's times where it has them: replay may have run on another GPU.
const timeField = draws.some(draw => "device_us" in draw) ? "device_us" : "median_us";
