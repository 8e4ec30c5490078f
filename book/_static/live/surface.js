// The expected error of chapter 8 over N and T. All its numbers are the package's.
(() => {
  const { html, svg } = live;
  const { N, T, clocks, colours } = surfaceData;
  const [LEFT, RIGHT, BOTTOM, TOP] = [48, 448, 290, 8];
  const x = live.logScale(T.at(-1), LEFT, RIGHT);
  const y = live.logScale(N.at(-1), BOTTOM, TOP);

  const c = live.slider("c", clocks.map((clock) => clock.c), 2, show);
  const size = live.slider("N", N, 100, show);
  const data = live.slider("T", T, 1e5, show);

  // Where the error is at most `level`, both resources are ample: that is a rectangle.
  function bands({ bySize, byData }) {
    const least = Math.max(bySize.at(-1), byData.at(-1));
    const count = Math.floor(Math.log2(0.5 / least)) + 1;
    return Array.from({ length: count }, (_, band) => {
      const enough = (error) => error <= 0.5 / 2 ** band;
      const [left, bottom] = [x(T[byData.findIndex(enough)]), y(N[bySize.findIndex(enough)])];
      const fill = colours[Math.round((colours.length - 1) * (1 - band / Math.max(count - 1, 3)))];
      const box = { x: left, y: TOP, width: RIGHT - left, height: bottom - TOP };
      return svg("rect", { ...box, fill, class: "live-band" });
    });
  }

  function show() {
    const clock = clocks[c.index()];
    const ridge = T.map((t, index) => `${x(t)},${y(clock.types[index])}`).join(" ");
    const [probeX, probeY] = [x(data.value()), y(size.value())];
    const cross = `M${probeX - 7} ${probeY}h14M${probeX} ${probeY - 7}v14`;
    const budget = `M${x(1e8 / N.at(-1))} ${TOP}L${x(1e8)} ${BOTTOM}`;
    surface.replaceChildren(
      ...bands(clock),
      svg("polyline", { class: "live-ridge", points: ridge }),
      svg("path", { class: "live-budget", d: budget }),
      svg("circle", { class: "live-best", cx: x(clock.best[0]), cy: y(clock.best[1]), r: 5 }),
      svg("path", { d: cross, stroke: "white", "stroke-width": 5 }),
      svg("path", { d: cross, stroke: "black", "stroke-width": 2 }),
    );
    const error = Math.max(clock.bySize[size.index()], clock.byData[data.index()]);
    const spare = size.value() - clock.types[data.index()];
    const need = spare ? `short of ${spare > 0 ? "data" : "parameters"}` : "on the ridge";
    status.textContent =
      `At the cross the error is ${error.toPrecision(3)}, and the learner is ${need}. ` +
      `The best size for the budget is ${clock.best[1].toLocaleString("en")}. ` +
      "Each contour halves the error.";
  }

  function point(event) {
    const screen = new DOMPoint(event.clientX, event.clientY);
    const at = screen.matrixTransform(plot.getScreenCTM().inverse());
    data.set(Math.max(0, T.findLastIndex((t) => x(t) <= at.x)));
    size.set(Math.max(0, N.findLastIndex((n) => y(n) >= at.y)));
    show();
  }

  // An inner svg clips the ridge where it leaves the axes.
  const frame = { x: LEFT, y: TOP, width: RIGHT - LEFT, height: BOTTOM - TOP };
  const surface = svg("svg", { ...frame, viewBox: Object.values(frame).join(" ") });
  const axes = live.axes(
    { scale: x, ends: [LEFT, RIGHT], ticks: live.powersOfTen(T.at(-1), 2), title: "training tokens T" },
    { scale: y, ends: [BOTTOM, TOP], ticks: live.powersOfTen(N.at(-1), 2), title: "parameters N" },
  );
  const description = "Contours of the error, whose corners lie on a rising ridge.";
  const plot = svg(
    "svg",
    { class: "live-surface", viewBox: "0 0 462 330", role: "img", "aria-label": description, click: point },
    surface,
    axes,
  );
  const status = html("p", { role: "status" });
  show();
  const probe = live.controls(size.element, data.element);
  live.mount("fig-surface", live.controls(c.element), plot, probe, status);
})();
