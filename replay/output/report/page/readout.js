// A pixel's value: the true one where the report has it, and else what the picture's 8 bits tell.

// As in true_values.c, which describes the planes.
const TILE_SIDE = 128;
const CHANNEL_WORDS = {d: "Depth", s: "Stencil", a: "Alpha"};
const VALUE_ARRAYS = {rgba8: Uint8Array, float32: Float32Array, int32: Int32Array, uint32: Uint32Array};

const channelWord = channels => CHANNEL_WORDS[channels] ?? channels.toUpperCase();

async function unpackTile(name) {
  const stream = blobOf(tileRecords.get(name)).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function tileAt({image, tiles}, {x, y}) {
  return tiles?.[Math.floor(y / TILE_SIDE) * Math.ceil(image.width / TILE_SIDE) + Math.floor(x / TILE_SIDE)];
}

// The fewest digits that name this float and no other.
function floatText(value) {
  let digits = 1;
  while (digits < 9 && Math.fround(value.toPrecision(digits)) !== value)
    digits++;
  return Number.isFinite(value) ? String(+value.toPrecision(digits)) : String(value).replace("Infinity", "Inf");
}

function trueValue({image, view: {channels, encoding}}, {x, y}, planes) {
  const Values = VALUE_ARRAYS[encoding], size = Values.BYTES_PER_ELEMENT, count = planes.length / size / channels.length;
  const at = y % TILE_SIDE * Math.min(TILE_SIDE, image.width - x + x % TILE_SIDE) + x % TILE_SIDE;
  return `${channelWord(channels)} ` + [...channels].map((_, channel) => {
    const bits = new Uint32Array(1);
    for (let byte = 0; byte < size; byte++) {
      const start = (channel * size + byte) * count;
      bits[0] += planes.subarray(start, start + at + 1).reduce((sum, part) => sum + part, 0) << 8 * byte;
    }
    const [value] = new Values(bits.buffer);
    return encoding === "float32" ? floatText(value) : value;
  }).join(" ");
}

const isPictureExact = ({encoding, reduction}) => encoding === "rgba8" && reduction === 1;

function valueInPicture({image, view: picture}, color) {
  const channels = picture.shows ?? picture.channels.slice(0, 3), bytes = color.slice(0, channels.length);
  if (picture.encoding === "rgba8")
    return `${channelWord(channels)} ${isPictureExact(picture) ? "" : "≈ "}${bytes.join(" ")}`;
  const isFloat = picture.encoding === "float32", [black, white] = picture.range ?? [0, 1];
  if (isFloat && color.join() === "255,0,255")
    return channels.length < 3 ? `${channelWord(channels)} NaN` : "NaN, or RGB ≥1 ≲0 ≥1";
  const decimals = isFloat ? clamp(Math.floor(-Math.log10((white - black) / 255)), 0, 12) : 0;
  // Black and white also stand for all that lies beyond them.
  const isOpen = isFloat && !picture.range && /\d+F|SNORM|_E5|^\D+$/.test(image.format);
  return `${channelWord(channels)} ` + bytes.map(byte => {
    const value = +(black + byte / 255 * (white - black)).toFixed(decimals);
    if (byte === 255 && (isOpen || (channels === "d" && white < 1)))
      return `≥${value}`;
    return byte === 0 && isOpen ? "≲0" : `≈${value}`;
  }).join(" ");
}

function swatch(color) {
  const made = element("i.swatch");
  made.style.background = `rgb(${color.join(" ")})`;
  return made;
}

// The marked pixel and the one under the pointer have a line each, so neither takes the other's place.
const tileLoaders = {pixel: new Loader(), hover: new Loader()};

function renderReading(id, title, shown, pixel) {
  const names = shown.sides.map(({subject}) => tileAt(subject, pixel)), loader = tileLoaders[id];
  const isLoaded = !names.some(Boolean) ||
    loader.has(names.join(), () => Promise.all(names.map(name => name && unpackTile(name))));
  region(id, [shown, pixel.x, pixel.y, isLoaded], () => [
    element("span.muted", title), ` ${pixel.x}, ${pixel.y}`,
    shown.sides.map(({subject, canvas}, i) => {
      const [x, y] = [pixel.x, pixel.y].map(at => Math.floor(at / subject.view.reduction));
      const color = [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
      const planes = isLoaded && names[i] && loader.result?.[i];
      return [" ", element("span.reading", swatch(color), shown.sides.length > 1 && element("span.muted", `${subject.title}: `),
                           planes ? trueValue(subject, pixel, planes) : valueInPicture(subject, color))];
    }),
  ]);
}

function precisionOf({view: picture, tiles}, draw) {
  if (tiles)
    return tiles.every(Boolean) ? "" : " The report had room for only some true values; the rest have ≈, ≥ or ≲.";
  if (isPictureExact(picture))
    return "";
  return draw?.closeUp || picture.encoding === "rgba8" ? " Values are read from this picture, so they are rough."
    : " Values are rough here; marked and bookmarked draws have the true ones.";
}

function renderReadout(shown, pointed) {
  if (shown && marks(view.pixel, shown.subject))
    renderReading("pixel", "Marked", shown, view.pixel);
  else
    textRegion("pixel", !shown ? "" : view.pixel ? "The marked pixel is on another image." : "Click or tap a pixel to read it.");
  if (pointed)
    renderReading("hover", "Pointer", shown, pointed);
  else
    textRegion("hover", "");
}
