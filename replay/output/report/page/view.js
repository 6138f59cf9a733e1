// All that the reader can change is in `view`. Controls only call `change`, and `render` draws the
// page from the result, so no two parts of the page can disagree.

const INITIAL_VIEW = Object.freeze({
  frame: frames[0],
  draw: undefined,      // only in a frame without draws
  call: null,           // the number of a call that is no draw, if `draw` stands in for it
  tab: "summary",
  show: "",             // the key of the preferred subject, used by the draws that have it
  compares: false,      // with the same subject a frame earlier
  pixel: null,          // x and y, and the `space` of the images that it marks
  zoom: null,           // `scale`, the x and y in the middle, and the `space` that it is for; null to fit
  filter: "",
  ranksOneFrame: false,
  showsInitial: false,
  // These two are not in the address.
  pointer: null,        // x and y in the window
  message: "",          // until the next change
});
let view = INITIAL_VIEW;

// Changes of one `run` in a row, such as steps, make one entry in the browser's history.
function change(changes, run = null) {
  view = Object.freeze({...view, message: "", ...changes});
  requestRender();
  mirrorInAddress(run);
}

function changeInPassing(changes) {
  view = Object.freeze({...view, ...changes});
  requestRender();
}

const say = message => changeInPassing({message});

// The subjects that belong to a frame would hide that a step does anything.
function select(draw, frame = framesByNumber.get(draw?.frame), run = "step") {
  if (frame)
    change({frame, draw, call: null, show: frame === view.frame && isFrameKey(view.show) ? "" : view.show}, run);
}

function selectFrame(frame) {
  if (frame)
    select(twinOf(view, frame), frame, "frame");
}

// A place is a frame with a call, a draw or neither. Nothing stays that could hide it.
function viewAt(place) {
  const isOther = otherCalls.has(place.call);
  return {frame: framesByNumber.get(place.frame), draw: drawNear(place), call: isOther ? place.call : null,
          show: "", compares: false, zoom: null, filter: ""};
}

function goTo(place, more = {}) {
  if (!framesByNumber.has(place.frame))
    return say("That call comes before the frames of this report.");
  change({...viewAt(place), ...more});
  // On a phone, the link may lie far below what it changed.
  byId("stage").scrollIntoView({block: "nearest"});
}

function authorsView() {
  const at = viewAt(facts.selected ?? framesByNumber.get(facts.info.focus_frame) ?? frames[0]), {pixel} = facts.marks;
  return {...at, pixel: pixel && {...pixel, space: spaceFor(at, pixel)}};
}

const goToMarks = () => goTo(authorsView().frame, authorsView());

function goToDifference(frame) {
  const worst = frame.check.difference?.worst;
  goTo(frame, {show: "difference", pixel: worst ? {...worst, space: sizeSpace(frame)} : view.pixel});
}

function stepBookmark(direction) {
  if (!bookmarks.length)
    return say("This report has no bookmarks.");
  const call = view.call ?? view.draw?.call, ordered = direction > 0 ? bookmarks : [...bookmarks].reverse();
  goTo(ordered.find(mark => (mark.frame - view.frame.frame || mark.call - call) * direction > 0) ?? ordered[0]);
}

// What is shown for a call that is no draw.
function standInFor(place) {
  const draw = drawNear(place);
  if (!draw)
    return "It is no draw, and its frame has none.";
  return "It is no draw, so the page shows " +
    (draw.call > place.call ? `the next one, draw ${draw.draw}.` : `the last one before it, draw ${draw.draw}.`);
}
