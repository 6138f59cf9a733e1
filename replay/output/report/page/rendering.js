// Draws at most once for each refresh of the screen, and only what changed. A held key then skips
// the views that there was no time for, and never queues them.

// A key that waited this long has others behind it. They go first, but not for ever.
const LATE_KEY_MS = 20, LONGEST_GAP_MS = 200;
const rendering = {request: 0, loads: 0, inputs: new Map(), areKeysWaiting: false, lastTime: 0};

function noteKeyTime(event) {
  rendering.areKeysWaiting = performance.now() - event.timeStamp > LATE_KEY_MS;
}

function noteBusy() {
  document.body.setAttribute("aria-busy", Boolean(rendering.request || rendering.loads));
}

function renderNow() {
  cancelAnimationFrame(rendering.request);
  Object.assign(rendering, {request: 0, lastTime: performance.now()});
  render();
  noteBusy();
}

function renderUnlessBehind() {
  if (rendering.areKeysWaiting && performance.now() - rendering.lastTime < LONGEST_GAP_MS)
    Object.assign(rendering, {areKeysWaiting: false, request: requestAnimationFrame(renderUnlessBehind)});
  else
    renderNow();
}

function requestRender() {
  rendering.request ||= requestAnimationFrame(renderUnlessBehind);
  noteBusy();
}

// Fills an element anew if `inputs` are not those of the last time. The keyboard keeps its place.
function region(id, inputs, build) {
  if (areSame(rendering.inputs.get(id), inputs))
    return;
  rendering.inputs.set(id, inputs);
  const parent = byId(id), controls = () => [...parent.querySelectorAll("button, input, summary")];
  const focused = parent.contains(document.activeElement) ? controls().indexOf(document.activeElement) : -1;
  fill(parent, build());
  if (focused >= 0)
    (controls()[focused] ?? controls().at(-1) ?? parent).focus({preventScroll: true});
}

const textRegion = (id, text) => region(id, [text], () => text);

// Marks an element as "on" in the views that pass `isOn`, without building it again.
function following(made, isOn) {
  made.classList.add("following");
  return withProperties(made, {isOn});
}

// Loads one thing at a time. Each render says what it wants, so only the latest wish is served.
class Loader {
  key = null;
  result = null; // also while the next one loads; null if it failed
  isLoading = false;

  has(key, load) {
    if (key !== this.key && !this.isLoading) {
      this.isLoading = true;
      rendering.loads++;
      load().catch(() => null).then(result => {
        Object.assign(this, {key, result, isLoading: false});
        rendering.loads--;
        requestRender();
      });
    }
    return key === this.key;
  }
}
