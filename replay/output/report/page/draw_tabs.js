// The tabs about the selected draw: its state and its shaders.

let showsInitialValues = false;

function valueText(value) {
  return Array.isArray(value) ? value.map(valueText).join(", ")
    : typeof value === "number" && !Number.isInteger(value) ? String(+value.toPrecision(9)) : String(value);
}

// GL lists a matrix by column.
function matrixView(values, columns) {
  const rows = values.length / columns;
  const grid = element("div.matrix", values.map((_, i) => {
    const value = values[i % columns * rows + Math.floor(i / columns)];
    return withProperties(element("span", typeof value === "number" ? +value.toPrecision(4) : value), {title: value});
  }));
  grid.style.gridTemplateColumns = `repeat(${columns}, auto)`;
  return grid;
}

function uniformRow({name, type, values}) {
  const columns = +/^mat(\d)/.exec(type)?.[1];
  return {name: `${type} ${name}`, text: valueText(values), view: columns ? () => matrixView(values, columns) : null};
}

function attributeText(attribute) {
  if (attribute.source === "constant")
    return `constant ${valueText(attribute.values)}`;
  return `${attribute.size} × ${attribute.type}${attribute.normalized ? " normalized" : ""}, ` +
    (attribute.source === "client" ? "client memory" : `buffer ${attribute.buffer} + ${attribute.offset}`) +
    `, stride ${attribute.stride}` + (attribute.divisor ? `, divisor ${attribute.divisor}` : "");
}

const settingRow = ({name, value, initial}) => ({name, text: valueText(value), isInitial: initial});

// Fixed-function state goes by its words, and counts as initial where it has no effect.
function fixedRow({name, words, value, initial, in_effect, meaning, source, set_by}) {
  const showsMatrix = value.length === 16 && !(initial && meaning);
  return {
    name: words, text: [valueText(value), meaning, source].filter(Boolean).join("\n"),
    isInitial: !in_effect || (initial && !meaning && !source),
    view: () => withProperties(element("div",
      value.length !== 16 && element("div", valueText(value)), meaning && element("div", meaning),
      showsMatrix && matrixView(value, 4), source && sourceView(source),
      set_by && element("span.muted", `set by call ${set_by}`)), {title: name}),
  };
}

function programSections(state) {
  const {vertices} = state;
  return [
    ...state.programs.flatMap(program => [
      {title: "Uniforms", detail: named("program", program), rows: program.uniforms.map(uniformRow)},
      ...program.blocks.map(block => ({
        title: `Block ${block.name}`, detail: `buffer ${block.buffer} + ${block.offset}`,
        rows: (block.members ?? []).map(uniformRow),
      })),
    ]),
    ...state.textures.map(texture => ({
      title: `Texture ${texture.uniform}`, detail: `unit ${texture.unit}`,
      rows: [{name: texture.target, text: named("texture", texture)}, ...texture.parameters.map(settingRow)],
    })),
    {title: "Vertices", detail: named("vertex array", vertices), rows: [
      ...vertices.attributes.map(attribute =>
        ({name: `${attribute.location}: ${attribute.name}`, text: attributeText(attribute)})),
      {name: "Indices", text: `buffer ${vertices.element_buffer}`, isInitial: !vertices.element_buffer},
    ]},
    {title: "Buffers", rows: state.buffers.map(bound => ({
      name: `${bound.target}[${bound.index}]`,
      text: named("buffer", bound) + (bound.size ? `, ${bound.size} bytes from ${bound.offset}` : ""),
    }))},
  ];
}

function dispatchSection({groups, local_size, global_size, invocations, image}) {
  return {title: "Dispatch", rows: [
    {name: "Workgroups", text: groups.join(" × ")},
    {name: "Local size", text: local_size.join(" × ")},
    {name: "Invocations", text: `${global_size.join(" × ")} = ${invocations}`},
    ...image ? [{name: "Writes", text: `${image.uniform}: texture ${image.texture}`}] : [],
  ]};
}

function stateSections(state, withProgram) {
  const {framebuffer} = state, groups = new Map();
  for (const setting of state.state)
    groups.set(setting.group, [...groups.get(setting.group) ?? [], (setting.words ? fixedRow : settingRow)(setting)]);
  return [
    state.dispatch ? dispatchSection(state.dispatch) :
    {title: "Render target", detail: named("framebuffer", framebuffer), rows: [
      {name: "Status", text: framebuffer.status, isInitial: framebuffer.status === "GL_FRAMEBUFFER_COMPLETE"},
      ...framebuffer.attachments.map(target =>
        ({name: target.attachment, text: `${ownerOf(target)}\n${sized(target)}`})),
    ]},
    ...withProgram ? programSections(state) : [],
    ...[...groups].map(([title, rows]) => ({title, rows})),
  ];
}

function stateTab() {
  const {draw} = selection, state = replayedState(draw);
  if (!state)
    return remark(whyNoState());
  const keyOf = (section, row) => `${section.title}\n${row.name}`;
  const earlier = replayedState(draws[draw.index - 1]);
  const before = new Map((earlier ? stateSections(earlier, true) : []).flatMap(
    section => section.rows.map(row => [keyOf(section, row), row.text])));
  const toggle = withProperties(element("input"), {type: "checkbox", checked: showsInitialValues, onchange() {
    showsInitialValues = this.checked;
    showTab();
  }});
  return [
    draw.findings.map(findingCard),
    remark(element("label", toggle, "Show initial values too"), " · ", element("span.warning", "Changed"),
           " since the draw before"),
    stateSections(state, usesProgram(draw)).map(section => {
      const hasChanged = row => (before.get(keyOf(section, row)) ?? row.text) !== row.text;
      const rows = section.rows.filter(row => showsInitialValues || !row.isInitial || hasChanged(row));
      return rows.length > 0 && [heading(section.title, section.detail),
                                 pairs(rows.map(row => [row.name, row.view?.() ?? row.text, hasChanged(row)]))];
    }),
  ];
}

const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$(?![^])))/,
  /(?<keyword>#[ \t]*\w+|\b(?:if|else|for|while|do|switch|case|break|continue|return|discard|struct|const|in|out|inout|uniform|buffer|shared|attribute|varying|layout|flat|precision|(?:low|medium|high)p)\b)/,
  /(?<type>\b(?:void|bool|u?int|float|[biu]?vec\d|mat\d(?:x\d)?|[iu]?(?:sampler|image)(?:\dD|Cube|Buffer|External)\w*)\b)/,
  /(?<literal>\b\d[\w.]*)/,
].map(part => part.source).join("|"), "g");
// Beyond this, an element for each token makes stepping slow.
const MAX_COLORED = 200000;

function sourceView(text) {
  const lines = [[]];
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
  return element("pre.source", lines.map(line => element("span", line)));
}

const sourceViews = new Map();

function shadersTab() {
  const state = replayedState(selection.draw);
  if (!state)
    return remark(whyNoState());
  if (!usesProgram(selection.draw) || !state.programs.length)
    return remark(`This ${selection.draw.kind} uses no shaders.`);
  const view = (shader, field) => {
    const key = `${shader.stage} ${field} ${shader[field]}`;
    if (!sourceViews.has(key))
      sourceViews.set(key, sourceView(sources.get(shader[field])));
    return sourceViews.get(key);
  };
  return state.programs.map(program => program.shaders.map(shader => [
    heading(sentence(`${shader.stage} shader`).slice(0, -1), named("program", program)),
    view(shader, "source"),
    shader.fixed_source && element("details",
      element("summary.warning", "Replay had to change it for its own driver"), view(shader, "fixed_source")),
  ]));
}
