// The three narrations of chapter 9. Their tokens and frequencies are the package's.
(() => {
  const { html, svg } = live;
  const [LEFT, RIGHT, BOTTOM, TOP] = [44, 212, 190, 8];
  const COLOURS = { aligned: "blue", stationary: "orange", independent: "green" };
  const LENGTH = narrationsData[1].draws[0].aligned.length;
  const x = (t) => LEFT + ((RIGHT - LEFT) * t) / LENGTH;
  let seed = 0;

  const c = live.menu("c", Object.keys(narrationsData).sort(), 1, show);
  const time = live.slider("T", Array.from({ length: LENGTH }, (_, t) => t + 1), LENGTH, show);

  function panel(name, tokens, frequency, largest) {
    const y = live.logScale(largest, BOTTOM - 5, TOP);
    const seen = new Set();
    const dots = tokens.map((type, index) => {
      const fresh = !seen.has(type);
      seen.add(type);
      const mark = fresh ? { r: 2.3, class: "live-line" } : { r: 1.1 };
      return svg("circle", { cx: x(index + 1), cy: y(type), ...mark });
    });
    const unseen = [...seen].reduce((rest, type) => rest - frequency[type], 1);
    const ticks = [0, LENGTH / 2, LENGTH].map((t) => [t, String(t)]);
    const axes = live.axes(
      { scale: x, ends: [LEFT, RIGHT], ticks, title: "time t" },
      { scale: y, ends: [BOTTOM, TOP], ticks: live.powersOfTen(largest), title: "type" },
    );
    const description = `Type against time for the ${name} narration.`;
    const cloud = svg("g", { class: `live-${COLOURS[name]}` }, ...dots);
    return html(
      "div",
      {},
      html("b", {}, name),
      svg("svg", { viewBox: "0 0 226 228", role: "img", "aria-label": description }, axes, cloud),
      html("p", {}, `types ${seen.size}, unseen ${(100 * unseen).toFixed(1)}%`),
    );
  }

  function show() {
    const { draws, frequency } = narrationsData[c.value()];
    const draw = draws[seed % draws.length];
    const largest = Math.max(...Object.values(draw).flat());
    panels.replaceChildren(
      ...Object.entries(draw).map(([name, tokens]) =>
        panel(name, tokens.slice(0, time.value()), frequency, largest),
      ),
    );
  }

  function advance() {
    time.set(time.value() % LENGTH);
    show();
    return time.value() < LENGTH;
  }

  function redraw() {
    seed += 1;
    show();
  }

  const panels = html("div", { class: "live-panels" });
  const buttons = [live.player(advance, 40), live.button("Another seed", redraw)];
  const legend = "A ring is a first mention. “Unseen” is the frequency of all the types yet to come.";
  show();
  const bar = live.controls(...buttons, c.element, time.element);
  live.mount("fig-three", bar, panels, html("p", {}, legend));
})();
