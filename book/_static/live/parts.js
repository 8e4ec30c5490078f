// Elements, controls and axes for the live figures.
const live = (() => {
  function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name, value);
      else element.setAttribute(name, value);
    }
    element.append(...children);
    return element;
  }

  const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);

  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const button = (label, click) => html("button", { type: "button", click }, label);

  const controls = (...children) => html("div", { class: "live-controls" }, ...children);

  // `step` returns false when there is nothing more to play.
  function player(step, milliseconds) {
    let timer = null;
    function toggle() {
      if (timer) {
        clearInterval(timer);
        timer = null;
      } else {
        timer = setInterval(() => step() === false && toggle(), milliseconds);
      }
      element.textContent = timer ? "Pause" : "Play";
    }
    const element = button("Play", toggle);
    return element;
  }

  function menu(name, values, first, change) {
    const options = values.map((value) => html("option", {}, String(value)));
    const select = html("select", { change, "aria-label": name }, ...options);
    select.value = String(first);
    return { element: html("label", {}, html("i", {}, name), select), value: () => +select.value };
  }

  function slider(name, values, first, change) {
    const shown = html("span");
    const input = html("input", { type: "range", max: values.length - 1, "aria-label": name });
    const index = () => input.valueAsNumber;
    function set(place) {
      input.value = place;
      shown.textContent = values[index()].toLocaleString("en");
      input.setAttribute("aria-valuetext", shown.textContent);
    }
    input.addEventListener("input", () => {
      set(index());
      change();
    });
    set(values.indexOf(first));
    const element = html("label", { class: "live-slider" }, html("i", {}, name), input, shown);
    return { element, index, set, value: () => values[index()] };
  }

  const label = (x, y, text, attributes = {}) =>
    svg("text", { x, y, "text-anchor": "middle", ...attributes }, text);

  const logScale = (top, from, to) => (value) =>
    from + ((to - from) * Math.log(value)) / Math.log(top);

  function powersOfTen(top, every = 1) {
    const ticks = [];
    for (let power = 0; 10 ** power <= top; power += every) {
      const raised = [...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("");
      ticks.push([10 ** power, power < 3 ? String(10 ** power) : `10${raised}`]);
    }
    return ticks;
  }

  // Each axis has a scale, a title, its two ends in pixels, and ticks as [value, text].
  function axes(x, y) {
    const [[left, right], [bottom, top]] = [x.ends, y.ends];
    return svg(
      "g",
      {},
      svg("path", { class: "live-line", d: `M${left} ${top}V${bottom}H${right}` }),
      ...x.ticks.flatMap(([value, text]) => [
        svg("path", { class: "live-line", d: `M${x.scale(value)} ${bottom}v4` }),
        label(x.scale(value), bottom + 17, text),
      ]),
      ...y.ticks.flatMap(([value, text]) => [
        svg("path", { class: "live-line", d: `M${left} ${y.scale(value)}h-4` }),
        label(left - 6, y.scale(value) + 4, text, { "text-anchor": "end" }),
      ]),
      label((left + right) / 2, bottom + 34, x.title),
      label(-(top + bottom) / 2, 10, y.title, { transform: "rotate(-90)" }),
    );
  }

  function mount(id, ...children) {
    document.getElementById(id).prepend(html("div", { class: "live" }, ...children));
  }

  return {
    axes, button, controls, html, label, logScale, menu, mount, player, powersOfTen, slider, svg,
  };
})();
