// Rebuilds a picture from the last whole one and the patches since.

// Stepping back then paints only a few patches.
const CHECKPOINT_EVERY = 64;

// Images by name. Those that were used last stay, up to a count and a sum of pixels.
class ImageCache {
  constructor(maxCount, maxPixels) {
    Object.assign(this, {maxCount, maxPixels, images: new Map(), pixels: 0});
  }

  get(name) {
    return this.images.has(name) ? this.put(name, this.images.get(name)) : null;
  }

  put(name, image) {
    this.pixels += this.images.delete(name) ? 0 : image.width * image.height;
    this.images.set(name, image);
    for (const [oldest, old] of this.images) {
      if (old === image || (this.pixels <= this.maxPixels && this.images.size <= this.maxCount))
        break;
      this.images.delete(oldest);
      this.pixels -= old.width * old.height;
    }
    return image;
  }
}

// Apart, so that a long walk does not push out the checkpoints.
const recent = new ImageCache(64, 16e6), checkpoints = new ImageCache(256, 48e6), patches = new ImageCache(1024, 32e6);

// Pictures are opaque, so one of the same size needs no new canvas.
function paintCopy(canvas, source) {
  if (canvas.width !== source.width || canvas.height !== source.height)
    Object.assign(canvas, {width: source.width, height: source.height});
  canvas.getContext("2d", {willReadFrequently: true}).drawImage(source, 0, 0);
  return canvas;
}

function blobOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++)
    bytes[i] = text.charCodeAt(i);
  return new Blob([bytes]);
}

// Unlike an image element, a bitmap is decoded on another thread than the one that takes the keys.
async function decode({picture, png}) {
  return patches.get(picture) ?? patches.put(picture, await createImageBitmap(blobOf(png), {colorSpaceConversion: "none"}));
}

// The canvas is shared, and must not be painted on.
async function buildPicture(name) {
  const chain = [];
  let canvas = null;
  for (let base = name; base && !(canvas = recent.get(base) ?? checkpoints.get(base)); base = chain[0].base)
    chain.unshift(pictureRecords.get(base));
  while (chain.length) {
    const records = chain.splice(0, CHECKPOINT_EVERY - chain[0].depth % CHECKPOINT_EVERY);
    const images = await Promise.all(records.map(decode));
    canvas = paintCopy(document.createElement("canvas"), canvas ?? images[0]);
    images.forEach((image, i) => canvas.getContext("2d").drawImage(image, records[i].x, records[i].y));
    if ((records.at(-1).depth + 1) % CHECKPOINT_EVERY === 0)
      checkpoints.put(records.at(-1).picture, canvas);
  }
  return recent.put(name, canvas);
}
