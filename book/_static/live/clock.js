// The Infinite Clock of chapter 5, with aligned hands.
(() => {
  const { html, svg } = live;
  const DIALS = 12;
  const TAPE = 17;
  let visits, tokens, dials;

  // Every c on the menu is exact in binary, so the rounding is safe.
  const c = live.menu("c", [0.5, 1, 2, 3], 1, restart);
  const period = (r) => Math.ceil(c.value() * r) + 1;
  const hand = (r) => period(r) - (((visits[r] ?? 0) + period(r) - 1) % period(r));

  function nextToken() {
    let r = 1;
    while (hand(r) > 1) r += 1;
    return r;
  }

  function step() {
    const struck = nextToken();
    for (let r = 1; r <= struck; r += 1) visits[r] = (visits[r] ?? 0) + 1;
    tokens.push(struck);
    show();
  }

  function dial(r) {
    const marks = Array.from({ length: period(r) }, (_, place) =>
      svg("circle", { cy: -24, r: 1.7, transform: `rotate(${(360 * place) / period(r)})` }),
    );
    const pointer = svg("path", { class: "live-hand", d: "M0 0V-21" });
    const number = live.label(33, -23, "", { class: "live-shown" });
    const face = svg("circle", { class: "live-line", r: 30 });
    const name = live.label(0, 47, `dial ${r}`);
    const parts = [face, ...marks, pointer, number, name];
    return { pointer, number, element: svg("svg", { viewBox: "-38 -38 82 92" }, ...parts) };
  }

  function show() {
    const next = nextToken();
    dials.forEach(({ pointer, number, element }, index) => {
      const r = index + 1;
      pointer.style.transform = `rotate(${(360 * (visits[r] ?? 0)) / period(r)}deg)`;
      number.textContent = hand(r);
      element.setAttribute("class", r < next ? "live-blue" : r === next ? "live-orange" : "");
    });
    tape.textContent = `${tokens.length > TAPE ? "… " : ""}${tokens.slice(-TAPE).join(" ")} ?`;
    const far = next > DIALS ? " The next walk goes beyond the dials shown." : "";
    status.textContent = `Tokens told: ${tokens.length}. Types: ${new Set(tokens).size}.${far}`;
  }

  function restart() {
    [visits, tokens] = [[], []];
    dials = Array.from({ length: DIALS }, (_, index) => dial(index + 1));
    row.replaceChildren(...dials.map(({ element }) => element));
    show();
  }

  const description = "Twelve dials. The first whose hand shows 1 strikes next.";
  const row = html("div", { class: "live-dials", role: "img", "aria-label": description });
  const tape = html("p", { class: "live-tape" });
  const status = html("p", { role: "status" });
  const buttons = [live.button("Step", step), live.player(step, 800), live.button("Reset", restart)];
  restart();
  for (let t = 0; t < TAPE; t += 1) step();
  live.mount("fig-running", live.controls(...buttons, c.element), row, tape, status);
})();
