// What surrounds the panels, and the start.

const provenance = [facts.info.command[0]?.split("/").at(-1), facts.info.board.model ?? facts.info.device.GL_RENDERER]
  .filter(Boolean).join(" on ");

function chipsOf(frame) {
  const [color, words] = verdictOf(frame), notices = facts.notices.length, differs = frame.check?.verdict === "differs";
  return [
    button(`.${color}`, [`Replay of frame ${frame.frame} ${words}`, differs && ". Show where"],
           () => differs ? goToDifference(frame) : raiseTab("summary")),
    facts.findings && button(`.${findings[0]?.severity ?? "muted"}`, counted(findings.length, "finding"), () => raiseTab("findings")),
    notices > 0 && button(".warning", counted(notices, "notice"), () => raiseTab("findings")),
  ];
}

function render() {
  const {frame, draw} = view, place = `Frame ${frame.frame}` + (draw ? `, draw ${draw.draw}` : "");
  region("chips", [frame], () => chipsOf(frame));
  textRegion("place", place);
  region("call", [draw], () => draw && [`call ${draw.call}: ${draw.text}`, draw.error && element("span.bad", ` → ${draw.error}`)]);
  // A disabled button would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", !neighbour(-1));
  byId("next").setAttribute("aria-disabled", !neighbour(1));
  renderList();
  renderViewer();
  renderTabs();
}

function showBanners() {
  const {info, marks} = facts;
  fill(byId("banners"),
    marks.note ? element("p.banner.note", element("b", "Note"), marks.note) : null,
    facts.notices.some(notice => notice.code === "redacted") && element("p.banner.warning",
      "This capture is redacted: patterns stand in for what was removed, so the pictures are not what the device showed. The summary lists what remains."),
    (info.ending || !info.complete) && element("p.banner.warning", sentence(endingOf(info))),
    facts.problems.map(({cause, at, consequence}) => element("p.banner.bad",
      `In replay, ${cause}`, at && [" in ", linkTo(at), `, ${at.text}`], `. ${consequence}`)));
}

function start() {
  document.title = visible(`${provenance} – jgfx report`);
  fill(byId("origin"), provenance);
  fill(byId("key-list"), pairs(shortcuts.map(({names, help}) => [names, help])));
  showBanners();
  setUpList();
  setUpGestures();
  byId("show-keys").onclick = () => byId("keys").showModal();
  byId("previous").onclick = () => select(neighbour(-1));
  byId("next").onclick = () => select(neighbour(1));
  byId("marks").onclick = goToMarks;
  withProperties(byId("bookmark"), {hidden: !bookmarks.length, onclick: () => stepBookmark(1)});
  document.addEventListener("keydown", handleKey);
  window.addEventListener("popstate", followAddress);
  const sizes = new ResizeObserver(requestRender);
  sizes.observe(byId("list"));
  sizes.observe(byId("stage"));
  followAddress();
  renderNow();
}

start();
