// Reads what jgfx wrote into the page; ../steps.c describes the records.

function takeText(id) {
  const text = byId(id).textContent;
  byId(id).remove();
  return text;
}

const facts = JSON.parse(takeText("facts"));
const draws = facts.draws;
const frames = facts.info.frames;
const findings = facts.findings?.findings ?? [];
const pictureRecords = new Map();
const sources = new Map();
const tileRecords = new Map();
const bookmarks = facts.bookmarks.filter(Boolean);
const drawsByCall = new Map(draws.map(draw => [draw.call, draw]));
const framesByNumber = new Map(frames.map(frame => [frame.frame, frame]));

// What did not change is shared with the state before, so thousands of them cost little.
function applyChange(before, change) {
  if (Array.isArray(change))
    return change[0];
  const after = Array.isArray(before) ? [...before] : {...before};
  for (const [key, inner] of Object.entries(change))
    after[key] = applyChange(before[key], inner);
  return after;
}

function readRecords() {
  let state;
  for (const line of takeText("records").split("\n").filter(Boolean)) {
    const record = JSON.parse(line);
    if (record.picture)
      pictureRecords.set(record.picture, {...record, depth: (pictureRecords.get(record.base)?.depth ?? -1) + 1});
    else if (record.source)
      sources.set(record.source, record.text);
    else if (record.tile)
      tileRecords.set(record.tile, record.zlib);
    else
      drawsByCall.get(record.step).state = state = record.change ? applyChange(state, record.change) : state;
  }
}

// The draw that stands for a call: itself, or else the next one in its frame, or else the last.
function drawNear(place) {
  const inFrame = framesByNumber.get(place.frame)?.list ?? [];
  return drawsByCall.get(place.call) ?? inFrame[place.call === undefined ? place.draw : -1] ??
    inFrame.find(draw => draw.call > place.call) ?? inFrame.at(-1);
}

function linkData() {
  for (const frame of frames)
    frame.list = [];
  draws.forEach((draw, index) => {
    Object.assign(draw, {index, findings: []});
    framesByNumber.get(draw.frame).list.push(draw);
  });
  for (const finding of findings) {
    for (const place of [finding, ...finding.further])
      drawsByCall.get(place.call)?.findings.push(finding);
  }
  for (const bookmark of bookmarks) {
    const draw = drawNear(bookmark);
    if (draw && draw.star !== "★")
      draw.star = draw.call === bookmark.call ? "★" : "☆";
  }
  for (const closeUp of facts.close_ups.filter(({targets}) => targets))
    drawsByCall.get(closeUp.call).closeUp = closeUp;
  for (const problem of facts.problems)
    Object.assign(drawsByCall.get(problem.call) ?? {}, {problem});
  for (const checked of facts.check?.frames ?? [])
    framesByNumber.get(checked.frame).check = checked;
}

const usesProgram = draw => ["draw", "dispatch", "raster"].includes(draw.kind);
const replayedState = draw => draw?.state && !draw.state.problem ? draw.state : null;

const programOf = draw => usesProgram(draw) ? replayedState(draw)?.programs[0]?.label ?? "" : "";
const shapeOf = draw => draw.kind === "draw" ? replayedState(draw)?.vertices.label ?? "" : "";

// The draw of another frame that has the same number, or from one last draw the other.
function twinOf({frame, draw}, other) {
  return (draw === frame.list.at(-1) ? null : other.list[draw.draw]) ?? other.list.at(-1);
}

// Of the calls that are no draws, the page knows those that something points at.
const otherCalls = new Map([
  ...findings.flatMap(finding => [...finding.further, {...finding, text: finding.call_text}]),
  ...facts.problems.map(problem => problem.at), facts.selected, ...bookmarks,
].filter(place => place && !drawsByCall.has(place.call)).map(place => [place.call, place]));

// The device's times where it has them: replay may have run on another GPU.
const timeField = draws.some(draw => "device_us" in draw) ? "device_us" : "median_us";

function whyNoState(draw) {
  if (!draw)
    return "This frame has no draws.";
  return draw.state?.problem ? sentence(draw.state.problem)
    : "This draw was not replayed, so its picture, state and shaders are not known.";
}

readRecords();
linkData();
