// The selected draw's state.

function valueText(value) {
  return Array.isArray(value) ? value.map(valueText).join(", ")
    : typeof value === "number" && !Number.isInteger(value) ? String(+value.toPrecision(9)) : String(value);
}

// At most 10 characters, so that four fit side by side on a phone.
function shortNumber(value) {
  const size = Math.abs(value);
  if (typeof value !== "number" || !size)
    return String(value);
  return size < 1e-3 || size >= 1e7 ? (+value.toPrecision(4)).toExponential() : String(+value.toPrecision(4));
}

// GL lists a matrix by column. Those of an array follow each other.
function matricesView(values, columns, rows) {
  const size = columns * rows;
  return element("div", Array.from({length: Math.ceil(values.length / size)}, (_, nth) => {
    const grid = element("div.matrix", Array.from({length: size}, (_, i) => {
      const value = values[nth * size + i % columns * rows + Math.floor(i / columns)];
      return withProperties(element("span", shortNumber(value)), {title: value});
    }));
    grid.style.gridTemplateColumns = `repeat(${columns}, minmax(max-content, 1fr))`;
    return grid;
  }));
}

function uniformRow({name, type, values}) {
  const [, columns, rows = columns] = /^d?mat(\d)(?:x(\d))?/.exec(type) ?? [];
  return {name: `${type} ${name}`, text: valueText(values),
          view: columns ? () => matricesView(values, +columns, +rows) : null};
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
      showsMatrix && matricesView(value, 4, 4), source && sourceView(source),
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
  for (const setting of state.state) {
    if (!groups.has(setting.group))
      groups.set(setting.group, []);
    groups.get(setting.group).push((setting.words ? fixedRow : settingRow)(setting));
  }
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

function stateTab({draw, showsInitial}) {
  const state = replayedState(draw);
  if (!state)
    return remark(whyNoState(draw));
  const keyOf = (section, row) => `${section.title}\n${row.name}`;
  const earlier = replayedState(draws[draw.index - 1]);
  const before = new Map((earlier ? stateSections(earlier, true) : []).flatMap(
    section => section.rows.map(row => [keyOf(section, row), row.text])));
  const box = withProperties(element("input"), {type: "checkbox", checked: showsInitial,
                                                onchange: () => change({showsInitial: !view.showsInitial})});
  return [
    element("p", element("code", `call ${draw.call}: ${draw.text}`)),
    draw.findings.map(findingCard),
    remark(element("span.warning", "Yellow"), " marks what changed since the draw before.", element("br"),
           element("label", box, "Show initial values too")),
    stateSections(state, usesProgram(draw)).map(section => {
      const hasChanged = row => (before.get(keyOf(section, row)) ?? row.text) !== row.text;
      const rows = section.rows.filter(row => showsInitial || !row.isInitial || hasChanged(row));
      return rows.length > 0 && [heading(section.title, section.detail),
                                 pairs(rows.map(row => [row.name, row.view?.() ?? row.text, hasChanged(row)]))];
    }),
  ];
}
