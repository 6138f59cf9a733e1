// The tabs about the whole capture: the summary and the findings.

const MAX_LINKS = 10;

const linkTo = (place, text = placeOf(place), more = {}) => button(".link", text, () => goTo(place, more));
const frameLink = ({frame}) => linkTo({frame}, `Frame ${frame}`);
const links = (places, more) =>
  places.slice(0, MAX_LINKS).map((place, i) => [i ? "; " : null, linkTo(place, undefined, more)]);
const quoted = word => /^[\w@%+:,./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

// Its class of colour, and its words.
function verdictOf({check}) {
  if (!check)
    return ["muted", facts.steps ? "was not compared with the device" : "could not be made"];
  if (check.verdict === "differs") {
    return ["bad", `differs from the device in ${counted(check.differing_pixels, "pixel")}, ` +
                   `by up to ${check.largest_difference}`];
  }
  if (!check.passes)
    return ["bad", check.verdict === "failed" ? "could not be read" : "differs from the device before its end"];
  return check.verdict === "matches" ? ["good", "matches the device"] : ["muted", "has no reference"];
}

function endingOf(info) {
  if (info.ending)
    return `The program ${info.ending}` + (info.fatal_call ? `, inside ${info.fatal_call.text}` : "");
  return info.complete ? "The program ran to the end of these frames" : "Not known: the file is cut short";
}

function marksSection() {
  const {selected, marks: {pixel}} = facts;
  const callRow = call => [linkTo(call), " ", element("code.muted", call.text),
                           !drawsByCall.has(call.call) && element("div", standInFor(call))];
  return Boolean(selected || pixel || bookmarks.length) && [heading("Where to look", "marked by the author"), pairs([
    ["⚑ Selected", selected && callRow(selected)],
    ["Pixel", pixel && button(".link", `${pixel.x}, ${pixel.y}`, goToMarks)],
    ...bookmarks.map(call => ["★ Bookmark", callRow(call)]),
  ], ".narrow")];
}

function telemetrySection(telemetry) {
  const highest = new Map([...telemetry].sort((a, b) => a.mean - b.mean).map(series => [series.kind, series]));
  return highest.size > 0 && [heading("The device meanwhile", "the highest of each kind"), pairs(
    [...highest.values()].map(({kind, label, mean, max, unit}) =>
      [kind, `${mean.toFixed(1)} ${unit} on average, up to ${max.toFixed(1)}` + (label ? ` (${label})` : "")]),
    ".narrow")];
}

function triggerOf({trigger}) {
  return trigger && {
    user: "The user", timer: "The timer", program: "The program", slow: `Frame ${trigger.frame} was slow`,
    gl_error: `${trigger.error}, seen in frame ${trigger.frame}`,
  }[trigger.kind];
}

const slowFrames = () => facts.info.frame_times?.slow ?? [];

function slowSection() {
  const times = facts.info.frame_times;
  return slowFrames().length > 0 && [
    heading("Slow frames", `the median of ${counted(times.count, "frame")} is ${duration(times.p50_us)}`),
    pairs(slowFrames().map(slow => [
      framesByNumber.has(slow.frame) ? frameLink(slow) : `Frame ${slow.frame}`, slow.sentence]), ".narrow")];
}

function frameRow(frame) {
  const [color, words] = verdictOf(frame), first = frame.check?.first_differing_draw;
  return [frameLink(frame), [
    `${counted(frame.draws, "draw")}; the replay `, element(`span.${color}`, words),
    frame.check?.verdict === "differs" && [". ", button(".link", "Show where", () => goToDifference(frame))],
    first && [". The first draw to differ is ", linkTo(first, `draw ${first.draw}`)],
  ]];
}

function summaryTab() {
  const {info} = facts, {board, device} = info;
  return [
    marksSection(),
    slowSection(),
    heading("The run"),
    pairs([
      ["Command", info.command.length ? element("code", info.command.map(quoted).join(" ")) : null],
      ["Board", board.model ?? "not known"], ["L4T", board.l4t],
      ["GPU", device.GL_RENDERER], ["Driver", device.GL_VERSION], ["Vendor", device.GL_VENDOR],
      ["API", info.apis?.map(api => api.text).join("; ") || null],
      ["Captured", info.time], ["Trigger", triggerOf(info)], ["Ending", endingOf(info)],
      ["Replayed on", facts.steps?.renderer],
    ], ".narrow"),
    heading("Frames"),
    pairs(frames.map(frameRow), ".narrow"),
    telemetrySection(info.telemetry),
    facts.redaction && ["removed", "remains"].map(list => [
      heading(list === "removed" ? "Removed by redaction" : "What remains"),
      element("ul", facts.redaction[list].map(item => element("li", item.text)))]),
    info.output ? [heading("The program's last output"), element("pre", info.output)] : null,
    remark(`Made by jgfx ${facts.jgfx}. For every draw's true values, buffers and a pixel's history, open the zip with `,
           element("code", "jgfx-inspect"), "."),
  ];
}

function findingCard(finding) {
  const others = finding.count - 1, listed = Math.min(finding.further.length, MAX_LINKS);
  const card = element(`div.card.${finding.severity}`,
    element("b", sentence(finding.severity).slice(0, -1)), linkTo(finding),
    element("div", finding.message),
    element("div", element("code", `call ${finding.call}: ${finding.call_text}`)),
    finding.blame_text && finding.blame !== finding.call &&
      element("div", element("code", `to blame, call ${finding.blame}: ${finding.blame_text}`)),
    others > 0 && element("div", `Again ${counted(others, "time")}: `, links(finding.further), others > listed && "; …"));
  return following(card, ({draw, call}) => draw?.findings.includes(finding) || call === finding.call);
}

function noticeCard(notice) {
  return element("div.card.warning", element("b", `At ${notice.origin}`), element("code", notice.code),
    element("div", sentence(notice.message)),
    notice.draw_count > 0 && element("div", `It affects ${counted(notice.draw_count, "draw")}: `,
                                     links(notice.draws), notice.draw_count > MAX_LINKS && "; …"));
}

function findingsTab() {
  return [
    heading("Findings", "mistakes and waste in the program"),
    findings.length ? findings.map(findingCard)
      : remark(facts.findings ? "None." : "Not looked for: they need a whole replay."),
    facts.findings?.omitted > 0 && remark(`${facts.findings.omitted} more of the same kinds are left out.`),
    heading("Notices", "where the capture or the replay is not exact"),
    facts.notices.length ? facts.notices.map(noticeCard) : remark("None."),
  ];
}
