// The picture, and the choice of subjects around it.

const MAX_ZOOM = 64, STAGE_MARGIN = 8, THUMBNAIL_SIDE = 128;
const pictureLoader = new Loader(), thumbnailLoader = new Loader();

// Dims what is the same and paints the rest yellow. Gives the `canvas`, the `count` and their `box`.
function compareCanvases(ours, theirs) {
  const {width, height} = ours, read = canvas => canvas.getContext("2d").getImageData(0, 0, width, height);
  const result = read(ours), [colors, others] = [result, read(theirs)].map(({data}) => new Uint32Array(data.buffer));
  let count = 0, left = width, right = 0, top = height, bottom = 0;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const differs = colors[at] !== others[at];
      colors[at] = differs ? 0xff00e0ff : 0xff000000 | colors[at] >> 2 & 0x3f3f3f;
      if (differs) {
        count++;
        left = Math.min(left, x), right = Math.max(right, x + 1), top = Math.min(top, y), bottom = y + 1;
      }
    }
  }
  const canvas = withProperties(element("canvas"), {width, height});
  canvas.getContext("2d", {willReadFrequently: true}).putImageData(result, 0, 0);
  return {canvas, count, box: count ? {x: left, y: top, width: right - left, height: bottom - top} : null};
}

// What the stage holds: the `subject`, its `canvas` and `caption`, perhaps a `box` to outline, and the
// `sides` whose values the readout gives.
async function loadShown(place, subject) {
  const {reduction, range} = subject.view, other = place.compares ? counterpartOf(place, subject) : null;
  const canvas = await buildPicture(subject.view.picture), sides = [];
  for (const side of other?.view ? [{...subject, title: "here"}, other] : subject.sides ?? [subject]) {
    if (side.view.picture)
      sides.push({subject: side, canvas: await buildPicture(side.view.picture)});
  }
  const caption = sentence(subject.caption + (reduction > 1 ? `; at 1/${reduction} size` : "") +
    (range && !other?.view ? `; black is ${+range[0].toPrecision(7)}, white ${+range[1].toPrecision(7)}` : ""));
  if (!other?.view)
    return {subject, canvas, sides, box: subject.box, message: other?.problem, caption: caption + precisionOf(subject, place.draw)};
  const {canvas: painted, count, box} = compareCanvases(canvas, sides[1].canvas);
  return {
    subject, canvas: painted, sides,
    box: box && Object.fromEntries(Object.entries(box).map(([name, value]) => [name, value * reduction])),
    caption: `This picture differs from that of ${other.title} in ${counted(count, "pixel")}` +
      `${count ? ", shown in yellow" : ""}. ${caption}`,
  };
}

// The one before stays while the wanted one is built.
let shown = null;

// Where the image lies on the stage. It cannot be moved so far that an edge leaves a gap.
function layoutOf({image: {width, height}, space}, zoom = view.zoom) {
  const across = byId("stage").clientWidth, down = byId("stage").clientHeight;
  const fit = clamp(Math.min((across - 2 * STAGE_MARGIN) / width, (down - 2 * STAGE_MARGIN) / height), 0.001, MAX_ZOOM);
  const isFitted = zoom?.space !== space, scale = isFitted ? fit : zoom.scale;
  const middle = (wanted, length, room) => {
    const half = Math.min((room / 2 - STAGE_MARGIN) / scale, length / 2);
    return clamp(wanted ?? 0, half, length - half);
  };
  const x = middle(zoom?.x, width, across), y = middle(zoom?.y, height, down);
  return {fit, isFitted, scale, x, y, across, down, overflows: scale > fit,
          left: Math.round(across / 2 - x * scale), top: Math.round(down / 2 - y * scale)};
}

// In the image's pixels, with fractions.
function imagePoint({x, y}) {
  const box = byId("stage").getBoundingClientRect(), {scale, left, top} = layoutOf(shown.subject);
  return {x: (x - box.left - left) / scale, y: (y - box.top - top) / scale};
}

// Null beside the image.
function pixelAt(point) {
  const {x, y} = imagePoint(point), pixel = {x: Math.floor(x), y: Math.floor(y), space: shown.subject.space};
  return holds(shown.subject.image, pixel) ? pixel : null;
}

function placeOnStage(id, box, layout, least = 0) {
  byId(id).hidden = !box;
  for (const [start, side, at] of box ? [["left", "width", box.x], ["top", "height", box.y]] : []) {
    const length = box[side] * layout.scale, grown = least && Math.max(length + 4, least) - length;
    Object.assign(byId(id).style, {[start]: `${layout[start] + at * layout.scale - grown / 2}px`,
                                   [side]: `${length + grown}px`});
  }
}

const paintStage = remembering(canvas => canvas && paintCopy(byId("picture"), canvas));

function renderStage(subject) {
  const place = view, {frame, draw, compares, pixel} = view, hasPicture = Boolean(subject?.view?.picture);
  const isLoaded = !hasPicture ||
    pictureLoader.has([frame.frame, draw?.call, subject.key, compares].join(), () => loadShown(place, subject));
  shown = hasPicture && (isLoaded || shown) ? pictureLoader.result : null;
  const layout = shown && layoutOf(shown.subject), reduction = shown?.subject.view.reduction;
  const pointed = shown && view.pointer && pixelAt(view.pointer);
  paintStage(shown?.canvas);
  placeOnStage("picture", shown && {x: 0, y: 0, width: shown.canvas.width * reduction,
                                    height: shown.canvas.height * reduction}, layout);
  placeOnStage("extent", shown?.box, layout, 24);
  placeOnStage("marker", shown && marks(pixel, shown.subject) && {...pixel, width: 1, height: 1}, layout, 12);
  byId("picture").classList.toggle("sharp", layout?.scale * reduction >= 1);
  byId("stage").classList.toggle("loading", !isLoaded);
  byId("stage").classList.toggle("overflows", Boolean(layout?.overflows));
  region("no-picture", shown || !isLoaded ? [] : [draw, subject?.key], () => !shown && isLoaded &&
    (hasPicture ? "This browser cannot decode the picture." : whyNoPicture(view, subject)));
  textRegion("caption", shown?.caption ?? "");
  renderReadout(shown, pointed);
  region("zoom", [layout?.scale, layout?.isFitted, compares], () => [
    frames.length > 1 && withProperties(toggle("Compare frames", compares, toggleCompare),
      {title: "Show where this picture differs from that of the frame before (C)"}),
    element("span.faint.scale", layout && `${Math.round(layout.scale * 100)}%`),
    withAttributes(button("", "−", () => zoomBy(1 / 2)), {"aria-label": "Zoom out"}),
    withAttributes(button("", "+", () => zoomBy(2)), {"aria-label": "Zoom in"}),
    toggle("Fit", layout?.isFitted, fitPicture), toggle("1:1", layout?.scale === 1, showActualSize),
  ]);
}

const choose = key => change({show: view.show === key ? "" : key});
const toggleCompare = () => change({compares: !view.compares});

function chooseOfFrame(key, whyNot) {
  if (frameSubjects(view).some(subject => subject.key === key))
    choose(key);
  else
    say(whyNot);
}

function nextAttachment() {
  const targets = targetSubjects(view), at = targets.findIndex(({key}) => key === subjectOf(view)?.key);
  if (targets.length > (at < 0 ? 0 : 1))
    change({show: targets[(at + 1) % targets.length].key}, "attachment");
  else
    say(targets.length ? `This draw has no attachment but ${targets[0].title}.` : "This draw has no attachment to show.");
}

function textureTile(subject, isOn) {
  const {image} = subject;
  return withProperties(toggle([
    withProperties(element("canvas"), {width: 1, height: 1}),
    element("div", element("div", subject.title), element("div.muted", named("texture", image)),
            element("div.faint", image.levels ? sized(image) : "no image")),
  ], isOn, () => choose(subject.key), ".texture"), {title: visible(subject.caption)});
}

function paintThumbnail(canvas, picture) {
  const scale = Math.min(THUMBNAIL_SIDE / Math.max(picture.width, picture.height), 1);
  withProperties(canvas, {picture, width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale)});
  canvas.getContext("2d", {willReadFrequently: true}).drawImage(picture, 0, 0, canvas.width, canvas.height);
  canvas.classList.toggle("sharp", picture.width <= THUMBNAIL_SIDE / 2);
}

function renderTextures(current) {
  const textures = textureSubjects(view), names = textures.map(subject => subject.view?.picture);
  const none = replayedState(view.draw) ? "This draw uses no textures." : whyNoState(view.draw);
  region("textures", [current?.key, none, ...textures.flatMap(({key, caption, view: picture}) => [key, caption, !picture?.picture])],
         () => textures.length ? textures.map(subject => textureTile(subject, subject.key === current?.key)) : element("p", none));
  if (!thumbnailLoader.has(names.join(), () => Promise.all(names.map(name => name && buildPicture(name)))))
    return;
  byId("textures").querySelectorAll("canvas").forEach((canvas, i) => {
    const picture = thumbnailLoader.result?.[i];
    if (picture && picture !== canvas.picture)
      paintThumbnail(canvas, picture);
  });
}

function callMessage(call) {
  const text = call.text?.replace(/^(.{56}).{5,}/su, "$1…)");
  return `Call ${call.call}${text ? `: ${text}` : ""}. ${standInFor(call)}`;
}

function renderViewer() {
  const current = subjectOf(view), choices = [...targetSubjects(view), ...frameSubjects(view)];
  region("subjects", [current?.key, ...choices.flatMap(subject => [subject.title, !subject.view])], () => choices.map(
    ({key, title, view: picture}) => withProperties(
      toggle(title, key === current?.key, () => choose(key), picture ? "" : ".absent"),
      {title: picture ? "" : "Left out of this report"})));
  renderTextures(current);
  renderStage(current);
  textRegion("message", view.message || shown?.message || (view.call === null ? "" : callMessage(otherCalls.get(view.call))));
}
