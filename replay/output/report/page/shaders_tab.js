// The selected draw's shaders.

const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/,
  /(?<keyword>#[ \t]*\w+|\b(?:if|else|for|while|do|switch|case|break|continue|return|discard|struct|const|in|out|inout|uniform|buffer|shared|attribute|varying|layout|flat|precision|(?:low|medium|high)p)\b)/,
  /(?<type>\b(?:void|bool|u?int|float|[biu]?vec\d|mat\d(?:x\d)?|[iu]?(?:sampler|image)(?:\dD|Cube|Buffer|External)\w*)\b)/,
  /(?<literal>\b\d[\w.]*)/,
].map(part => part.source).join("|"), "g");
// Beyond this, an element for each token makes stepping slow.
const MAX_COLORED = 200000;
// The browser lays out only those blocks of lines that come into sight.
const BLOCK_LINES = 100;

function sourceView(text) {
  const lines = [[]], blocks = [];
  const add = (piece, kind) => piece.split("\n").forEach((part, i) => {
    if (i)
      lines.push([]);
    lines.at(-1).push(kind ? element(`span.${kind}`, part) : part);
  });
  let at = 0;
  text = text.replace(/\r\n/g, "\n").replace(/\n$/, "");
  for (const match of text.length <= MAX_COLORED ? text.matchAll(TOKEN) : []) {
    add(text.slice(at, match.index));
    add(match[0], Object.keys(match.groups).find(kind => match.groups[kind]));
    at = match.index + match[0].length;
  }
  add(text.slice(at));
  const indents = text.split("\n").map(line => /^ {0,12}/.exec(line.replaceAll("\t", "    "))[0].length);
  for (let first = 0; first < lines.length; first += BLOCK_LINES) {
    blocks.push(element("span.block", lines.slice(first, first + BLOCK_LINES).map(
      (line, i) => withAttributes(element("span.line", line),
                                  {"data-number": first + i + 1, style: `--indent: ${indents[first + i] + 2}ch`}))));
  }
  return element("pre.source", blocks);
}

const sourceViews = new Map();

function shaderView(shader, field) {
  const key = `${shader.stage} ${field} ${shader[field]}`;
  if (!sourceViews.has(key))
    sourceViews.set(key, sourceView(sources.get(shader[field])));
  return sourceViews.get(key);
}

// The same for draws that have the same shaders, so that a step leaves the reader's place alone.
function shadersInputs({draw}) {
  const programs = replayedState(draw) && usesProgram(draw) ? draw.state.programs : [];
  return programs.length ? programs.flatMap(({name, label, shaders}) =>
    [name, label, ...shaders.flatMap(shader => [shader.source, shader.fixed_source])]) : [draw];
}

function shadersTab({draw}) {
  const state = replayedState(draw);
  if (!state)
    return remark(whyNoState(draw));
  if (!usesProgram(draw) || !state.programs.length)
    return remark(`This ${draw.kind} uses no shaders.`);
  return state.programs.map(program => program.shaders.map(shader => [
    heading(sentence(`${shader.stage} shader`).slice(0, -1), named("program", program)),
    shaderView(shader, "source"),
    shader.fixed_source && element("details",
      element("summary.warning", "Replay had to change it for its own driver"), shaderView(shader, "fixed_source")),
  ]));
}
