// Reads what jgfx wrote into the page; docs/reports.md describes the records.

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
  for (const bookmark of facts.bookmarks)
    Object.assign(drawNear(bookmark) ?? {}, {isBookmarked: true});
  for (const problem of facts.problems)
    Object.assign(drawsByCall.get(problem.call) ?? {}, {problem});
  for (const checked of facts.check?.frames ?? [])
    framesByNumber.get(checked.frame).check = checked;
}

const usesProgram = draw => ["draw", "dispatch", "raster"].includes(draw.kind);
const replayedState = draw => draw?.state && !draw.state.problem ? draw.state : null;

// `draw` is undefined in a frame without draws.
const selection = {frame: frames[0], draw: undefined};

function whyNoState() {
  if (!selection.draw)
    return "This frame has no draws.";
  return selection.draw.state?.problem ? sentence(selection.draw.state.problem)
    : "This draw was not replayed, so its picture, state and shaders are not known.";
}

readRecords();
linkData();
