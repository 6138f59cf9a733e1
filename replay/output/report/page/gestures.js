// Zooming, panning and picking, by mouse, by fingers and by keys.

// In screen pixels: a press that moves less is a click, and a held key moves the pixel this far.
const CLICK_SLACK = 6, HELD_STEP = 8;

// Keeps the image's point `anchor` where it is on the screen, and then moves it by `shift`.
function zoomTo(wanted, anchor, shift = {x: 0, y: 0}) {
  const {subject} = shown, now = layoutOf(subject), scale = clamp(wanted, Math.min(now.fit, 1), MAX_ZOOM);
  const middle = axis => anchor[axis] - ((anchor[axis] - now[axis]) * now.scale + shift[axis]) / scale;
  const {x, y} = layoutOf(subject, {scale, x: middle("x"), y: middle("y"), space: subject.space});
  change({zoom: scale === now.fit ? null : {scale, x, y, space: subject.space}}, "zoom");
}

// Around the marked pixel, which comes to the middle.
function zoomAroundMark(scaleFrom) {
  if (!shown)
    return;
  const now = layoutOf(shown.subject), {pixel} = view;
  const anchor = marks(pixel, shown.subject) ? {x: pixel.x + 0.5, y: pixel.y + 0.5} : now;
  zoomTo(scaleFrom(now.scale), anchor, {x: (now.x - anchor.x) * now.scale, y: (now.y - anchor.y) * now.scale});
}

const zoomBy = factor => zoomAroundMark(scale => scale * factor);
const showActualSize = () => zoomAroundMark(() => 1);
const fitPicture = () => change({zoom: null}, "zoom");

// The picture follows, so that the pixel stays in sight.
function movePixel(right, down, isHeld) {
  if (!shown)
    return;
  const {subject} = shown, {image, space} = subject, now = layoutOf(subject);
  const step = isHeld ? Math.ceil(HELD_STEP / now.scale) : 1;
  const pixel = marks(view.pixel, subject)
    ? {x: clamp(view.pixel.x + right * step, 0, image.width - 1), y: clamp(view.pixel.y + down * step, 0, image.height - 1), space}
    : {x: Math.floor(now.x), y: Math.floor(now.y), space};
  const follow = (axis, room) => {
    const reach = Math.max(room / 2 / now.scale - 2, 0);
    return clamp(now[axis], pixel[axis] + 0.5 - reach, pixel[axis] + 0.5 + reach);
  };
  change({pixel, zoom: now.isFitted ? view.zoom : {...view.zoom, x: follow("x", now.across), y: follow("y", now.down)}}, "pixel");
}

const pointOf = event => ({x: event.clientX, y: event.clientY});

// The middle of the fingers, and how far apart they are.
function gripOf(presses) {
  const [a, b = a] = [...presses.values()];
  return {x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, spread: Math.hypot(a.x - b.x, a.y - b.y)};
}

function setUpGestures() {
  const stage = byId("stage"), presses = new Map();
  const listen = (type, handle) => stage.addEventListener(type, handle, {passive: false});
  let isClick = false;
  listen("wheel", event => {
    if (!shown)
      return;
    event.preventDefault();
    zoomTo(layoutOf(shown.subject).scale * Math.exp(-event.deltaY / (event.deltaMode ? 12 : 400)), imagePoint(pointOf(event)));
  });
  listen("pointerdown", event => {
    if (!shown || event.button)
      return;
    isClick = presses.set(event.pointerId, pointOf(event)).size === 1;
    stage.setPointerCapture(event.pointerId);
  });
  listen("pointermove", event => {
    const press = presses.get(event.pointerId), point = pointOf(event);
    if (event.pointerType !== "touch")
      changeInPassing({pointer: point});
    if (!press || !shown || (isClick &&= Math.hypot(point.x - press.x, point.y - press.y) < CLICK_SLACK))
      return;
    const before = gripOf(presses), after = gripOf(presses.set(event.pointerId, point)), now = layoutOf(shown.subject);
    const factor = before.spread && after.spread ? after.spread / before.spread : 1;
    if (factor !== 1 || now.overflows)
      zoomTo(now.scale * factor, imagePoint(before), {x: after.x - before.x, y: after.y - before.y});
  });
  listen("pointerup", event => {
    const pixel = presses.delete(event.pointerId) && isClick && shown && pixelAt(pointOf(event));
    if (pixel)
      change({pixel}, "pixel");
  });
  listen("pointercancel", event => presses.delete(event.pointerId));
  listen("pointerleave", () => changeInPassing({pointer: null}));
  // One finger scrolls the page past a fitted picture, but two are a pinch.
  listen("touchmove", event => event.touches.length > 1 && event.cancelable && event.preventDefault());
}
