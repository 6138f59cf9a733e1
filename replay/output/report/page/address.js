// The view as the address's fragment, for links, reloading, and Back. An address may come from anyone.

// Browsers refuse about 100 changes of the address in 10 seconds, and a held key makes 300.
const BURST_WRITES = 30, BURST_MS = 10000, PAUSE_MS = 300;
const SWITCHES = {compare: "compares", "one-frame": "ranksOneFrame", initial: "showsInitial"};

function addressOf(from) {
  const {frame, draw, call, tab, pixel, zoom, show, filter} = from, rounded = number => +number.toPrecision(7);
  const fields = {
    frame: frame.frame, draw: draw?.draw, call, tab, pixel: pixel && `${pixel.x},${pixel.y}`,
    on: pixel?.space, show, filter, zoom: zoom && [...[zoom.scale, zoom.x, zoom.y].map(rounded), zoom.space].join(),
    ...Object.fromEntries(Object.entries(SWITCHES).map(([name, field]) => [name, from[field] ? 1 : null])),
  };
  return "#" + String(new URLSearchParams(Object.entries(fields).filter(([, value]) => (value ?? "") !== "")))
    .replaceAll("%2C", ",");
}

const wholeNumber = text => /^\s*\d{1,10}\s*$/.test(text) ? +text : NaN;

// Null if the address names none. `lacks` gets the names of the fields that do not fit this report.
function placeIn(fields, lacks) {
  const [number, draw, call] = ["frame", "draw", "call"].map(name => wholeNumber(fields.get(name)));
  const known = drawsByCall.get(call) ?? otherCalls.get(call);
  if (known && framesByNumber.has(known.frame))
    return known;
  if (fields.has("call"))
    lacks.push("call");
  const frame = fields.has("frame") ? framesByNumber.get(number) : fields.has("draw") && authorsView().frame;
  if (fields.has("frame") && !frame)
    lacks.push("frame");
  if (frame && fields.has("draw") && !frame.list[draw])
    lacks.push("draw");
  return frame ? frame.list[draw] ?? frame : null;
}

function viewIn(address) {
  const fields = new URLSearchParams(address.slice(1)), lacks = [], place = placeIn(fields, lacks);
  const found = {...INITIAL_VIEW, ...place ? viewAt(place) : authorsView(),
                 show: fields.get("show") ?? "", filter: fields.get("filter") ?? ""};
  const read = (name, parse) => {
    const value = fields.has(name) ? parse(fields.get(name)) : found[name];
    if (fields.has(name) && !value)
      lacks.push(name);
    found[name] = value || found[name];
  };
  read("tab", text => tabs.find(({name}) => name === text.trim().toLowerCase())?.name);
  read("pixel", text => {
    const [x, y] = text.split(",").map(wholeNumber);
    return x >= 0 && y >= 0 && {x, y, space: fields.get("on") ?? spaceFor(found, {x, y})};
  });
  read("zoom", text => {
    const parts = text.split(","), [scale, x, y] = parts.map(Number);
    return scale > 0 && Number.isFinite(x + y) && {scale: clamp(scale, 0.001, MAX_ZOOM), x, y, space: parts[3]};
  });
  for (const [name, field] of Object.entries(SWITCHES))
    found[field] = fields.get(name) === "1";
  if (lacks.length)
    found.message = `This report has no ${lacks.map(name => `${name} “${fields.get(name).slice(0, 40)}”`)
      .join(" and no ")}, which the address names.`;
  return Object.freeze(found);
}

// `wanted` is the latest address, which waits while `timer` runs.
const mirror = {wanted: "", isNewEntry: false, run: null, timer: 0, writes: []};

function writeAddress() {
  clearTimeout(mirror.timer);
  mirror.writes = [...mirror.writes.slice(1 - BURST_WRITES), performance.now()];
  history[mirror.isNewEntry ? "pushState" : "replaceState"](null, "", mirror.wanted);
  Object.assign(mirror, {timer: 0, isNewEntry: false});
}

function mirrorInAddress(run) {
  const address = addressOf(view), isNewEntry = !run || run !== mirror.run;
  if (address === mirror.wanted)
    return;
  // The end of the last run, for Back to return to.
  if (isNewEntry && mirror.timer && !mirror.isNewEntry)
    writeAddress();
  Object.assign(mirror, {wanted: address, run, isNewEntry: mirror.isNewEntry || isNewEntry});
  if (mirror.writes.length < BURST_WRITES || performance.now() - mirror.writes[0] > BURST_MS)
    writeAddress();
  else
    mirror.timer ||= setTimeout(writeAddress, PAUSE_MS);
}

function followAddress() {
  clearTimeout(mirror.timer);
  view = Object.freeze({...viewIn(location.hash), pointer: view.pointer});
  Object.assign(mirror, {wanted: addressOf(view), isNewEntry: false, run: null, timer: 0});
  requestRender();
  if (location.hash !== mirror.wanted)
    writeAddress();
}
