// The cards of a player: the world, the weights, the neurons and the run's timeline.

/** The world, with its heading, its gauges and how its episode ended. */
class WorldCard {
  constructor() {
    this.view = new SceneView();
    this.heading = element("div.heading", { "aria-live": "polite" });
    this.gauges = element("div.gauges");
    this.outcome = element("div.outcome");
    this.key = element("div.key");
    this.note = element("p.note");
    const captions = element("div.captions", {}, this.heading, this.gauges);
    const picture = element("div.picture-box", {}, this.view.canvas, this.outcome);
    this.element = element("div.card.world", {}, captions, picture, this.key, this.note);
  }

  load(episode) {
    const { label, headline, note, outcome, reel } = (this.episode = episode);
    const lines = headline
      ? [element("div.faint", {}, label), element("strong.score", {}, headline[0]),
         element("div.faint", {}, headline[1])]
      : [element("strong", {}, label)];
    this.heading.replaceChildren(...lines);
    this.view.canvas.setAttribute("aria-label", label || "Picture");
    this.element.dataset.backdrop = reel.axes ? "plot" : reel.hasHorizon ? "horizon" : "sky";
    this.note.textContent = note ?? "";
    this.outcome.textContent = outcome?.[0] ?? "";
    if (outcome) inked(this.outcome, outcome[1]);
    this.key.replaceChildren(...reel.key.map(([mark, ink, name]) =>
      element("span", {}, inked(element("span", {}, mark), ink), ` ${name}`)));
    this.frame = null;
  }

  /** Show the last frame that was recorded at or before a step. */
  showStep(step) {
    const { reel, steps } = this.episode;
    const frame = Math.max(steps.findLastIndex((each) => each <= step + 1e-6), 0);
    if (frame === this.frame) return;
    this.view.show(reel, (this.frame = frame));
    this.outcome.hidden = frame < steps.length - 1;
    this.gauges.replaceChildren(...reel.gauges[frame].map(([label, reading, fill, ink]) => {
      const gauge = element("div", {}, element("span.faint", {}, label), element("span", {}, reading));
      gauge.style.setProperty("--fill", `${100 * fill}%`);
      return inked(gauge, ink);
    }));
  }
}

/** Return the name of a neuron or sensor, as a button if the player can show a lesion of it. */
function partName(name, { part, ink }, lesions, ...contents) {
  const isButton = lesions.has(part);
  const made = element(`${isButton ? "button" : "div"}.${name}`, {}, ...contents);
  if (isButton) {
    const kind = part.split(" ")[0];
    made.title = `Without ${kind} ${made.textContent}`;
    made.setAttribute("aria-label", made.title);
    made.setAttribute("aria-pressed", lesions.chosen === part);
    made.dataset.focus = `${name} ${part}`;
    made.addEventListener("click", () => lesions.toggle(part));
  }
  return ink ? inked(made, ink) : made;
}

function leaveRoomForNames(target, named) {
  const longest = Math.max(3, ...named.map(({ name }) => name.length));
  target.style.setProperty("--names", `calc(${Math.min(longest, 12)}ch + 10px)`);
}

/** The heatmap, with a row for each neuron and a column for each source. */
class WeightsCard {
  constructor() {
    this.scale = element("span.faint");
    this.table = element("table", { "aria-label": "Weights" });
    const title = element("div.title", {}, element("strong", {}, "Weights"), this.scale);
    this.element = element("div.card.weights", {}, title, element("div.scroll", {}, this.table));
  }

  load({ weights }, lesions) {
    const { scale, shades, rows, columns, steps } = weights;
    Object.assign(this, { weights, learning: [], moment: null });
    const learned = sumsIn(weights.learned ?? "").map((hundredths) => hundredths / 100);
    const name = (kind, source) => {
      const made = partName(kind, source, lesions, source.name);
      if (made.dataset.focus) made.tabIndex = -1; // the traces have the same buttons, for keys
      return made;
    };
    // An empty cell sets each block of columns apart from the one before.
    const inBlocks = (cellOf) => columns.flatMap((column, at) =>
      column.isFirst && at ? [element("td.gap"), cellOf(column)] : [cellOf(column)]);
    const cell = (row, at) => (column) => {
      if (!column.cells[at]) return element("td");
      const [value, shade, isCut] = column.cells[at];
      const synapse = `${column.name} ${column.part ? "→" : "of"} ${row.name}`;
      const made = element(isCut ? "td.weight.cut" : "td.weight");
      const show = (weight, ink) => {
        made.title = `${synapse}: ${weight}`;
        made.setAttribute("aria-label", isCut ? `${weight}, cut` : weight);
        return inked(made, ink);
      };
      const place = column.learned?.[at] ?? null;
      if (place !== null) {
        const first = place * steps.length;
        this.learning.push([learned.subarray(first, first + steps.length), show]);
      }
      return show(value, shades[shade]);
    };
    const header = inBlocks((column) => element("th", { scope: "col" }, name("column", column)));
    this.scale.textContent = steps ? `${scale}, changing as it learns` : scale;
    this.table.style.setProperty("--columns", columns.length);
    this.table.classList.toggle("dense", rows.length > 10);
    leaveRoomForNames(this.table, rows);
    this.table.replaceChildren(
      element("tr", {}, element("td.corner"), ...header),
      ...rows.map((row, at) => element("tr", {},
        element("th", { scope: "row" }, name("row", row)), ...inBlocks(cell(row, at)))),
    );
  }

  /** For a brain that learns, show the last weights that were recorded at or before a step. */
  showStep(step) {
    const { steps, limit, shades } = this.weights;
    if (!steps) return;
    const moment = Math.max(steps.findLastIndex((each) => each <= step + 1e-6), 0);
    if (moment === this.moment) return;
    this.moment = moment;
    for (const [values, show] of this.learning) {
      const share = Math.min(Math.max(values[moment] / limit, -1), 1);
      show(values[moment], shades[Math.round(((share + 1) / 2) * (shades.length - 1))]);
    }
  }
}

/** A trace for each neuron, sensor or actuator, under a line that follows the clock. */
class TracesCard {
  constructor() {
    this.group = "neurons";
    this.tabs = ["Neurons", "Sensors", "Actuators"].map((name) =>
      button("button.tab", name, () => {
        this.group = name.toLowerCase();
        this.load(this.episode, this.lesions);
      }));
    this.rows = element("div.rows");
    this.cursor = element("div.cursor");
    this.hint = element("p.note");
    const title = element("div.title.tabs", {}, ...this.tabs);
    const list = element("div.scroll", {}, this.rows);
    this.element = element("div.card.traces", {}, title, list, this.hint);
  }

  load(episode, lesions) {
    Object.assign(this, { episode, lesions });
    for (const tab of this.tabs) {
      tab.setAttribute("aria-pressed", tab.textContent.toLowerCase() === this.group);
    }
    const signals = episode.traces.filter(({ group }) => group === this.group);
    leaveRoomForNames(this.rows, signals);
    const rows = signals.map((signal) => {
      const row = partName("trace", signal, lesions, element("span", {}, signal.name));
      row.classList.toggle("dead", signal.isDead);
      if (signal.heights) row.append(this.curve(signal));
      return row;
    });
    this.rows.replaceChildren(...rows, this.cursor);
    this.cursor.hidden = episode.steps.length < 2;
    this.hint.textContent = lesions.hint;
  }

  curve({ heights, zero, range }) {
    const last = heights.length - 1;
    const points = heights.map((height, at) => `${at},${100 - height}`).join(" ");
    const box = { viewBox: `0 0 ${last || 1} 100`, preserveAspectRatio: "none" };
    return element("svg", { ...box, role: "img", "aria-label": `From ${range}` },
      element("path.area", { d: `M0,${100 - zero} ${points} ${last},${100 - zero}` }),
      element("path.curve", { d: `M${points}` }));
  }

  showStep(step) {
    const share = Math.min(step / (this.episode.steps.at(-1) || 1), 1);
    this.cursor.style.setProperty("--share", share);
  }
}

/** The fitness plot, as a slider over the generations that the page holds. */
class TimelineCard {
  constructor({ reel, length, stops }, champion, choose) {
    Object.assign(this, { stops, view: new SceneView(true) });
    const go = (at) => {
      const within = Math.min(Math.max(at, 0), stops.length - 1);
      if (within !== this.at) choose(within);
    };
    this.number = element("strong");
    this.marks = stops.map(({ letter, ink }) =>
      inked(element(letter ? "span.mark.pin" : "span.mark", {}, letter), ink));
    this.cursor = element("div.cursor");
    this.slider = element("div.slider", {
      role: "slider", tabindex: 0, "aria-label": "Generation", "aria-valuemin": 1,
      "aria-valuemax": length,
    }, this.view.canvas, this.cursor, ...this.marks);
    this.slider.addEventListener("keydown", (event) => {
      const moves = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -1e9, End: 1e9 };
      if (!(event.key in moves)) return;
      event.preventDefault();
      go(this.at + moves[event.key]);
    });
    const point = (event) => {
      if (!(event.buttons & 1)) return;
      const x = event.clientX - this.slider.getBoundingClientRect().left;
      const distances = stops.map(({ generation }) => Math.abs(this.view.pixelOf(generation, 0) - x));
      go(distances.indexOf(Math.min(...distances)));
    };
    this.slider.addEventListener("pointerdown", point);
    this.slider.addEventListener("pointermove", point);
    const arrow = (mark, name, move) =>
      button("button.arrow", mark, () => go(this.at + move), { "aria-label": name });
    this.element = element("div.card.timeline", {},
      element("div.generation", {}, element("span.faint", {}, "Generation"),
        element("div", {}, arrow("‹", "Earlier generation", -1), this.number,
          arrow("›", "Later generation", 1), element("span.faint", {}, `of ${length.toLocaleString("en")}`))),
      this.slider,
      button("button", "Champion", () => choose(champion)));
    this.view.afterPaint = () => this.place();
    this.view.canvas.setAttribute("aria-label", "Fitness in each generation");
    this.view.show(reel, 0);
  }

  select(at) {
    const { generation, label } = this.stops[(this.at = at)];
    this.number.textContent = generation.toLocaleString("en");
    this.slider.setAttribute("aria-valuenow", generation);
    this.slider.setAttribute("aria-valuetext", label);
    if (this.view.box) this.place();
  }

  place() {
    const left = (at) => `${this.view.pixelOf(this.stops[at].generation, 0)}px`;
    this.marks.forEach((mark, at) => (mark.style.left = left(at)));
    this.cursor.style.left = left(this.at ?? 0);
  }
}
