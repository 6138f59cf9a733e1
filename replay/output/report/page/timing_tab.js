// The slowest frames, passes and draws.

const SLOWEST_DRAWS = 100, SLOWEST_OTHERS = 5;
const TIME_TITLES = {device_us: "Device", median_us: "Replay"};

// An item has its `frame` and times. `rowOf` gives its `draw` and `text`, and in which views it `isOn`.
function timesTable(title, items, most, fields, rowOf) {
  const time = item => item[fields[0]] ?? 0, ranked = [...items].sort((a, b) => time(b) - time(a)).slice(0, most);
  return [
    heading(title, items.length > most ? `${most} of ${items.length.toLocaleString("en")}` : null),
    element("table.times",
      element("tr", element("th.number", "Frame"), element("th.number", "Draw"), element("th"),
              fields.map(field => element("th.time", TIME_TITLES[field]))),
      ranked.map(item => {
        const {draw, text, isOn} = rowOf(item);
        const cell = withProperties(element("td.share", element("button.link", text)), {title: visible(text)});
        cell.style.setProperty("--share", `${100 * time(item) / time(ranked[0]) || 0}%`);
        const row = element("tr.go", element("td.number.faint", item.frame), element("td.number.faint", draw), cell,
                            fields.map(field => element("td.time", duration(item[field]))));
        return following(withProperties(row, {onclick: () => goTo({frame: item.frame, draw: item.last_draw ?? item.draw})}), isOn);
      })),
  ];
}

function frameTotal({frame, list}) {
  const totals = Object.keys(TIME_TITLES).filter(field => list.some(draw => field in draw))
    .map(field => [field, list.reduce((sum, draw) => sum + (draw[field] ?? 0), 0)]);
  return {frame, count: list.length, ...Object.fromEntries(totals)};
}

function timingTab({frame, ranksOneFrame}) {
  const isRanked = item => !ranksOneFrame || item.frame === frame.frame, {profile} = facts;
  const ranked = draws.filter(isRanked), passes = (profile?.passes ?? []).filter(isRanked);
  const fields = Object.keys(TIME_TITLES).filter(field => ranked.some(draw => field in draw));
  return [
    frames.length > 1 && element("p", toggle("All frames", !ranksOneFrame, () => change({ranksOneFrame: false})), " ",
                                 toggle("This frame", ranksOneFrame, () => change({ranksOneFrame: true}))),
    slowFrames().filter(isRanked).map(slow => element("div.card.warning", element("div", slow.sentence))),
    !fields.length ? remark(ranked.length ? "No draw was timed, on the device or in replay." : whyNoState()) : [
      remark(fields.includes("device_us") && "Device times were taken in the live program. ",
             profile ? `Replay times are of each draw alone on ${profile.renderer}, by ` +
               `${profile.method === "cpu_clock" ? "the CPU's clock" : "timer queries"}. They rank the draws; ` +
               "their sum is not a frame time." : null),
      !ranksOneFrame && frames.length > 1 && timesTable("Slowest frames", frames.map(frameTotal), SLOWEST_OTHERS, fields,
        total => ({text: `the sum of ${counted(total.count, "draw")}`, isOn: now => now.frame.frame === total.frame})),
      passes.length > (ranksOneFrame ? 1 : frames.length) && timesTable("Slowest render passes", passes, SLOWEST_OTHERS, fields,
        pass => ({draw: pass.last_draw, text: pass.text, isOn: ({draw}) =>
          draw?.frame === pass.frame && draw.draw >= pass.first_draw && draw.draw <= pass.last_draw})),
      timesTable("Slowest draws", ranked, SLOWEST_DRAWS, fields,
        draw => ({draw: draw.draw, text: `${namesOf(draw)} ${shortCall(draw)}`.trim(), isOn: now => now.draw === draw})),
    ],
  ];
}
