// The tabs. `inputs` gives what of the view a tab's content depends on.

const tabs = [
  {name: "summary", key: "i", content: summaryTab, inputs: () => []},
  {name: "state", key: "u", content: stateTab, inputs: ({draw, showsInitial}) => [draw, showsInitial]},
  {name: "shaders", key: "s", content: shadersTab, inputs: shadersInputs},
  {name: "timing", key: "t", content: timingTab, inputs: ({frame, ranksOneFrame}) => [ranksOneFrame && frame]},
  {name: "findings", key: "w", content: findingsTab, inputs: () => []},
];

const titleOf = tab => sentence(tab.name).slice(0, -1);
const scrollToTop = remembering(() => byId("tab").scrollTo(0, 0));

function raiseTab(name) {
  change({tab: name});
  byId("tabs").scrollIntoView({block: "nearest"});
}

function stepTab(direction) {
  const at = (tabs.findIndex(({name}) => name === view.tab) + direction + tabs.length) % tabs.length;
  raiseTab(tabs[at].name);
  byId("tabs").children[at].focus();
}

function renderTabs() {
  const current = tabs.find(({name}) => name === view.tab);
  region("tabs", [current], () => tabs.map(tab => withAttributes(
    button(on(tab === current), titleOf(tab), () => raiseTab(tab.name)),
    {role: "tab", "aria-selected": tab === current, title: `Key: ${tab.key.toUpperCase()}`})));
  byId("tab").setAttribute("aria-label", titleOf(current));
  region("tab", [current, ...current.inputs(view)], () => current.content(view));
  scrollToTop(current);
  for (const made of byId("tab").querySelectorAll(".following"))
    made.classList.toggle("on", Boolean(made.isOn(view)));
}
