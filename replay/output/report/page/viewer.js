// The picture, the pixel and the textures.

const MAX_ZOOM = 64;
const viewer = {
  choice: "",    // the key of the preferred subject, used by the draws that have it
  subject: null, // that is wanted
  shown: null,   // that the canvas holds
  zoom: 0,       // screen pixels for one of the image's, or 0 to fit
  pan: {x: 0, y: 0},
  pixel: facts.marks.pixel,
};

// A subject has a `key`, a `title`, a `caption`, the `image`'s description and its `view`.
function writtenSubjects(state) {
  const written = state?.dispatch?.image, texture = state?.textures.find(({name}) => name === written?.texture);
  if (!written?.view || !texture)
    return [];
  const shift = Math.max(written.level - texture.first_level, 0), halved = side => Math.max(side >> shift, 1);
  const image = {...texture, width: halved(texture.width), height: halved(texture.height)};
  const part = (written.level ? `, level ${written.level}` : "") + (texture.layers > 1 ? `, layer ${written.layer}` : "");
  return [{
    key: "written", title: written.uniform, image, view: written.view,
    caption: `${named("texture", texture)}${part} after the dispatch, ${sized(image)}`,
  }];
}

function targetSubjects() {
  const state = replayedState(selection.draw);
  if (selection.draw?.kind === "dispatch")
    return writtenSubjects(state);
  return (state?.framebuffer.attachments ?? []).filter(target => target.view).map(target => ({
    key: target.attachment, title: target.attachment, image: target, view: target.view,
    caption: `${ownerOf(target)} after the draw, ${sized(target)}` + (target.samples > 1 ? " (the first)" : ""),
  }));
}

function deviceSubjects() {
  const {frame} = selection;
  return frame.view ? [{
    key: "device", title: "Device's picture", image: frame, view: frame.view,
    caption: `what the device showed at the end of frame ${frame.frame}, ${frame.width} × ${frame.height}`,
  }] : [];
}

function textureSubjects() {
  const state = selection.draw && usesProgram(selection.draw) ? replayedState(selection.draw) : null;
  return (state?.textures ?? []).flatMap(texture => {
    const subject = {key: `texture ${texture.uniform}`, title: texture.uniform, image: texture, view: texture.view};
    const layer = texture.layers > 1 ? ", first layer" : "";
    const caption = named("texture", texture) + (texture.levels ? `, ${sized(texture)}${layer}` : "");
    const alpha = texture.view?.alpha && {
      key: `alpha ${texture.uniform}`, title: `${texture.uniform}, alpha`, image: texture,
      view: {...texture.view, picture: texture.view.alpha}, caption: `alpha of ${caption}`,
    };
    return [{...subject, caption}, alpha].filter(Boolean);
  });
}

function whyNoPicture(subject) {
  if (subject?.view?.problem)
    return sentence(subject.view.problem);
  if (subject)
    return subject.image.levels ? "This report has no picture of that texture." : "That texture has no image.";
  if (!replayedState(selection.draw))
    return whyNoState();
  if (selection.draw.kind === "dispatch")
    return "This dispatch writes no image.";
  return selection.draw.state.framebuffer.attachments.length ? "This report was made without pictures."
    : "This draw has no render target that can be read.";
}

function layout() {
  const {width, height} = viewer.shown.image, stage = byId("stage");
  const scale = viewer.zoom ||
    Math.min((stage.clientWidth - 16) / width, (stage.clientHeight - 16) / height, MAX_ZOOM);
  return {scale, left: Math.round((stage.clientWidth - width * scale) / 2 + viewer.pan.x),
          top: Math.round((stage.clientHeight - height * scale) / 2 + viewer.pan.y)};
}

const holds = (image, pixel) =>
  pixel && pixel.x >= 0 && pixel.y >= 0 && pixel.x < image.width && pixel.y < image.height;

function showPixel(pixel) {
  if (!viewer.shown || !holds(viewer.shown.image, pixel))
    return fill(byId("pixel"));
  const {reduction} = viewer.shown.view;
  const isExact = reduction === 1 && /^GL_S?RGBA?8?(_ALPHA8)?$/.test(viewer.shown.image.format ?? "GL_RGB8") &&
    !viewer.shown.key.startsWith("alpha");
  const color = byId("picture").getContext("2d")
    .getImageData(Math.floor(pixel.x / reduction), Math.floor(pixel.y / reduction), 1, 1).data.slice(0, 3);
  const swatch = element("i");
  swatch.style.background = `rgb(${color.join(" ")})`;
  fill(byId("pixel"), `${pixel.x}, ${pixel.y}`, swatch,
       isExact ? "RGB " : "shown as ", color.join(" "));
}

function placePicture() {
  const canvas = byId("picture"), marker = byId("marker"), {shown, pixel} = viewer;
  canvas.hidden = !shown;
  marker.hidden = !shown || !holds(shown.image, pixel);
  showPixel(pixel);
  if (!shown)
    return fill(byId("zoom"));
  const {scale, left, top} = layout(), step = scale * shown.view.reduction;
  Object.assign(canvas.style, {left: `${left}px`, top: `${top}px`,
                               width: `${canvas.width * step}px`, height: `${canvas.height * step}px`});
  canvas.classList.toggle("sharp", step >= 1);
  const side = `${Math.max(scale + 4, 12)}px`;
  if (pixel) {
    Object.assign(marker.style, {left: `${left + (pixel.x + 0.5) * scale}px`, width: side,
                                 top: `${top + (pixel.y + 0.5) * scale}px`, height: side});
  }
  fill(byId("zoom"), element("span.faint", `${Math.round(scale * 100)}%`),
       button(on(!viewer.zoom), "Fit", () => setZoom(0)), button(on(viewer.zoom === 1), "1:1", () => setZoom(1)));
}

function setZoom(zoom, pan = {x: 0, y: 0}) {
  Object.assign(viewer, {zoom, pan});
  placePicture();
}

function showCaption({caption, view}) {
  const text = sentence(caption).slice(0, -1) + (view.reduction > 1 ? `; at 1/${view.reduction} size` : "") +
    (view.range ? `; black is ${+view.range[0].toPrecision(7)}, white ${+view.range[1].toPrecision(7)}` : "");
  fill(byId("caption"), text).title = visible(text);
}

// A held key asks faster than pictures are built, so only the latest wish is served.
async function loadPicture() {
  const stage = byId("stage");
  if (stage.getAttribute("aria-busy") === "true")
    return;
  stage.setAttribute("aria-busy", true);
  for (let subject; subject !== viewer.subject;) {
    subject = viewer.subject;
    const canvas = subject?.view?.picture && await buildPicture(subject.view.picture).catch(() => null);
    if (canvas && subject.image.width !== viewer.shown?.image.width)
      Object.assign(viewer, {zoom: 0, pan: {x: 0, y: 0}});
    viewer.shown = canvas ? subject : null;
    fill(byId("no-picture"), canvas ? null : canvas === null ? "This browser cannot decode the picture."
      : whyNoPicture(subject));
    if (canvas) {
      paintCopy(byId("picture"), canvas);
      showCaption(subject);
    } else {
      fill(byId("caption"));
    }
    placePicture();
  }
  stage.setAttribute("aria-busy", false);
}

function choose(key) {
  viewer.choice = viewer.choice === key ? "" : key;
  showViewer();
}

function textureTile(subject) {
  const canvas = element("canvas"), {image} = subject;
  if (subject.view?.picture) {
    buildPicture(subject.view.picture).then(
      picture => paintCopy(canvas, picture).classList.toggle("sharp", picture.width <= 64));
  }
  return withProperties(button(".texture" + on(subject.key === viewer.subject?.key), [
    canvas,
    element("div", element("div", subject.title), element("div.muted", named("texture", image)),
            element("div.faint", image.levels ? sized(image) : "no image")),
  ], () => choose(subject.key)), {title: visible(subject.caption)});
}

function showViewer() {
  const targets = targetSubjects(), device = deviceSubjects(), textures = textureSubjects();
  viewer.subject = [...targets, ...device, ...textures].find(({key}) => key === viewer.choice) ?? targets[0] ??
    textures.find(({image}) => image.type.includes("image")) ??
    (replayedState(selection.draw) ? null : device[0] ?? null);
  fill(byId("subjects"), [...targets, ...device].map(
    ({key, title}) => button(on(key === viewer.subject?.key), title, () => choose(key))));
  fill(byId("textures"), textures.length ? textures.map(textureTile)
    : element("p", replayedState(selection.draw) ? "This draw uses no textures." : whyNoState()));
  loadPicture();
}

function nextAttachment() {
  const targets = targetSubjects();
  const at = targets.findIndex(({key}) => key === viewer.subject?.key);
  viewer.choice = targets[(at + 1) % targets.length]?.key ?? "";
  showViewer();
}

function pointAt(event) {
  const box = byId("stage").getBoundingClientRect(), {scale, left, top} = layout();
  return {x: (event.clientX - box.left - left) / scale, y: (event.clientY - box.top - top) / scale};
}

function pixelAt(event) {
  const {x, y} = pointAt(event);
  return {x: Math.floor(x), y: Math.floor(y)};
}

function zoomAt(event) {
  event.preventDefault();
  const {scale} = layout(), {x, y} = pointAt(event), {width, height} = viewer.shown.image;
  const zoom = Math.min(Math.max(scale * Math.exp(-event.deltaY / 400), 0.02), MAX_ZOOM);
  setZoom(zoom, {x: viewer.pan.x - (x - width / 2) * (zoom - scale),
                 y: viewer.pan.y - (y - height / 2) * (zoom - scale)});
}

function setUpViewer() {
  const stage = byId("stage");
  const listen = (type, handle) =>
    stage.addEventListener(type, event => viewer.shown && handle(event), {passive: false});
  let press = null;
  listen("wheel", zoomAt);
  listen("pointerdown", event => {
    press = {x: event.clientX, y: event.clientY, pan: viewer.pan, isDrag: false};
    stage.setPointerCapture(event.pointerId);
  });
  listen("pointermove", event => {
    if (!press)
      return showPixel(holds(viewer.shown.image, pixelAt(event)) ? pixelAt(event) : viewer.pixel);
    const x = event.clientX - press.x, y = event.clientY - press.y;
    if ((press.isDrag ||= Math.hypot(x, y) > 4))
      setZoom(layout().scale, {x: press.pan.x + x, y: press.pan.y + y});
  });
  listen("pointerup", event => {
    if (press && !press.isDrag && holds(viewer.shown.image, pixelAt(event)))
      viewer.pixel = pixelAt(event);
    press = null;
    placePicture();
  });
  listen("pointerleave", () => showPixel(viewer.pixel));
  new ResizeObserver(placePicture).observe(stage);
}
