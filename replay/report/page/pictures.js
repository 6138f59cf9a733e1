// Rebuilds a picture from the last whole one and the patches since.

const KEPT_PIXELS = 64e6;
const KEPT_PICTURES = 200;
// Stepping back then paints only a few patches.
const CHECKPOINT_EVERY = 64;

// Canvases by name, the latest used last.
const built = new Map();
let builtPixels = 0;

function remember(name, canvas) {
  builtPixels += built.delete(name) ? 0 : canvas.width * canvas.height;
  built.set(name, canvas);
  for (const [oldest, old] of built) {
    if (old === canvas || (builtPixels <= KEPT_PIXELS && built.size <= KEPT_PICTURES))
      break;
    built.delete(oldest);
    builtPixels -= old.width * old.height;
  }
  return canvas;
}

function paintCopy(canvas, source) {
  canvas.width = source.width;
  canvas.height = source.height;
  canvas.getContext("2d", {willReadFrequently: true}).drawImage(source, 0, 0);
  return canvas;
}

const copyOf = source => paintCopy(document.createElement("canvas"), source);

function decode(record) {
  const text = atob(record.png), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++)
    bytes[i] = text.charCodeAt(i);
  return createImageBitmap(new Blob([bytes], {type: "image/png"}), {colorSpaceConversion: "none"});
}

// The canvas is shared, and must not be painted on.
async function buildPicture(name) {
  const chain = [];
  let base = name;
  for (; base && !built.has(base); base = pictureRecords.get(base).base)
    chain.unshift(pictureRecords.get(base));
  let canvas = base && remember(base, built.get(base));
  while (chain.length) {
    const records = chain.splice(0, CHECKPOINT_EVERY);
    const patches = await Promise.all(records.map(decode));
    canvas = copyOf(canvas ?? patches[0]);
    patches.forEach((patch, i) => {
      canvas.getContext("2d").drawImage(patch, records[i].x, records[i].y);
      patch.close();
    });
    remember(records.at(-1).picture, canvas);
  }
  return canvas;
}
