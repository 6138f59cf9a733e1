// What the viewer can show at a place. A subject has a `key`, a `title`, a `caption`, the `image`'s
// description, a `space`, and if the report holds them its `view` and the `tiles` of its true values.

// A pixel or a zoom carries over between the images of one space. Render targets of one size share
// a space, since a scene passes through them; any other texture has its own.
const sizeSpace = ({width, height}) => `${width}x${height}`;
const renderedTextures = new Set(draws.map(replayedState).filter(Boolean).flatMap(state => [
  state.dispatch?.image?.texture,
  ...state.framebuffer.attachments.filter(target => target.object === "texture").map(target => target.name),
]));

const isFrameKey = key => key === "device" || key === "difference";
const holds = (image, {x, y}) => x >= 0 && y >= 0 && x < image.width && y < image.height;
const marks = (pixel, subject) => Boolean(pixel) && pixel.space === subject.space && holds(subject.image, pixel);

function writtenSubjects(draw, state) {
  const written = state.dispatch?.image, texture = state.textures.find(({name}) => name === written?.texture);
  if (!written || !texture)
    return [];
  const shift = Math.max(written.level - texture.first_level, 0), halved = side => Math.max(side >> shift, 1);
  const image = {...texture, width: halved(texture.width), height: halved(texture.height)};
  const part = (written.level ? `, level ${written.level}` : "") + (texture.layers > 1 ? `, layer ${written.layer}` : "");
  return [{
    key: "written", title: written.uniform, image, view: written.view, space: sizeSpace(image),
    tiles: draw.closeUp?.targets.written?.tiles,
    caption: `${named("texture", texture)}${part} after the dispatch, ${sized(image)}`,
  }];
}

function targetSubjects({draw}) {
  const state = replayedState(draw);
  if (state && draw.kind === "dispatch")
    return writtenSubjects(draw, state);
  return (state?.framebuffer.attachments ?? []).map(target => {
    const close = draw.closeUp?.targets[target.attachment];
    return {
      key: target.attachment, title: target.attachment, image: target, view: target.view ?? close?.view,
      space: sizeSpace(target), tiles: close?.tiles,
      caption: `${ownerOf(target)} after the draw, ${sized(target)}` + (target.samples > 1 ? " (the first)" : ""),
    };
  });
}

// A difference has `sides`, whose values are the ones to read.
function frameSubjects({frame}) {
  const whole = {image: frame, space: sizeSpace(frame)}, {difference, verdict} = frame.check ?? {};
  const device = {
    ...whole, key: "device", title: "Device's picture", view: frame.view,
    caption: `what the device showed at the end of frame ${frame.frame}, ${frame.width} × ${frame.height}`,
  };
  return [frame.view && device, frame.view && verdict === "differs" && {
    ...whole, key: "difference", title: "Replay's difference", view: difference?.view, box: difference?.box,
    sides: difference && [{...whole, title: "replay", view: difference.replayed}, {...device, title: "device"}],
    caption: `at the end of frame ${frame.frame} the replay ${verdictOf(frame)[1]}: yellow is little, red is much`,
  }].filter(Boolean);
}

function textureSubjects({draw}) {
  const state = draw && usesProgram(draw) ? replayedState(draw) : null;
  return (state?.textures ?? []).flatMap(texture => {
    const layer = texture.layers > 1 ? ", first layer" : "";
    const subject = {
      key: `texture ${texture.uniform}`, title: texture.uniform, image: texture, view: texture.view,
      space: renderedTextures.has(texture.name) ? sizeSpace(texture) : `texture${texture.name}`,
      tiles: draw.closeUp?.textures[texture.uniform]?.tiles,
      caption: named("texture", texture) + (texture.levels ? `, ${sized(texture)}${layer}` : ""),
    };
    return texture.view?.alpha ? [subject, {
      ...subject, key: `alpha ${texture.uniform}`, title: `${texture.uniform}, alpha`,
      view: {...texture.view, picture: texture.view.alpha, shows: "a"}, caption: `alpha of ${subject.caption}`,
    }] : [subject];
  });
}

const allSubjects = place => [...targetSubjects(place), ...frameSubjects(place), ...textureSubjects(place)];

// Undefined if there is nothing to show.
function subjectOf(place) {
  return allSubjects(place).find(({key}) => key === place.show) ?? targetSubjects(place)[0] ??
    textureSubjects(place).find(({image}) => image.type.includes("image")) ??
    (replayedState(place.draw) ? undefined : frameSubjects(place)[0]);
}

// For a pixel that comes with a place, but with no image.
function spaceFor(place, pixel) {
  const subject = subjectOf(place);
  return subject && holds(subject.image, pixel) ? subject.space : sizeSpace(place.frame);
}

// The same subject a frame earlier, or for the first frame a frame later: with its `title`, or else a `problem`.
function counterpartOf(place, subject) {
  const frame = frames[frames.indexOf(place.frame) - 1] ?? frames[1];
  if (!frame)
    return {problem: "This report has no other frame to compare with."};
  const draw = twinOf(place, frame), twin = allSubjects({frame, draw}).find(({key}) => key === subject.key);
  const title = isFrameKey(subject.key) || !draw ? `frame ${frame.frame}` : placeOf(draw);
  if (!twin?.view?.picture || subject.sides || sizeSpace(twin.image) !== sizeSpace(subject.image))
    return {problem: `This is not compared: ${title} has no such picture.`};
  if (String(twin.view.range) !== String(subject.view.range))
    return {problem: `This is not compared: in ${title} its values have another range.`};
  return {...twin, title};
}

function whyNoPicture({draw}, subject) {
  if (subject?.view?.problem)
    return sentence(subject.view.problem);
  if (subject?.key === "difference")
    return "This report shows the difference only for the marked frames, and the first 32 that differ.";
  if (!replayedState(draw))
    return whyNoState(draw);
  if (!subject)
    return draw.kind === "dispatch" ? "This dispatch writes no image." : "This draw has no render target that can be read.";
  if (!subject.image.attachment)
    return subject.image.levels ? "This report has no picture of that texture." : "That texture has no image.";
  if (!draw.state.framebuffer.attachments[0].view)
    return "This report was made without pictures.";
  const close = draws.filter(each => each.closeUp?.targets[subject.key]);
  return [
    `This draw's ${subject.title} was left out, to keep the report small. `,
    close.length > 0 && ["The marked draws have theirs: ", links(close, {show: subject.key}), close.length > MAX_LINKS ? "; … " : ". "],
    "To see any draw's, open the zip in jgfx-inspect.",
  ];
}
