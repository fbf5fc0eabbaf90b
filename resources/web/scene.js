// Draws the scenes that neurolab/figures/web/reel.py recorded. It knows shapes, and no world.
const SKY_SHARE = 0.85; // of any spare height, in a scene that has a horizon
const LINE = 16; // the height of a line of text, in pixels

/** Turn a reel's differences back into points and lists of shapes, and load its pictures. */
async function unwound(reel) {
  const points = numbersIn(reel.points);
  const [lengths, gaps] = reel.runs.map(numbersIn);
  for (let run = 0, at = 0; run < lengths.length; run++) {
    for (const end = at + 2 * lengths[run]; at < end; at++) {
      if (gaps[run]) points[at] += points[at - 2 * gaps[run]];
    }
  }
  for (let at = 2; at < points.length; at++) points[at] += points[at - 2];
  const columns = reel.shapes.map(sumsIn);
  const shapes = Array.from(columns[0], (_, at) => columns.map((column) => column[at]));
  const shown = sumsIn(reel.frames);
  let taken = 0;
  const frames = reel.frameSizes.map((size) => shown.subarray(taken, (taken += size)));
  const load = (src) => new Promise((done) => {
    const image = Object.assign(new Image(), { src, onload: () => done(image) });
  });
  const pictures = reel.styles.filter((style) => Array.isArray(style.content));
  await Promise.all(pictures.map(async (style) => {
    style.images = await Promise.all(style.content.map(load));
  }));
  return { ...reel, points, shapes, frames };
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

/** Return a painter of one symbol at every point. `mark` adds a symbol to the path. */
const symbols = (finish, mark) => (pen, points, { size }) => {
  pen.beginPath();
  for (const [x, y] of points) mark(pen, x, y, size / 2);
  pen.lineWidth = points.length > 100 ? 1 : 2;
  pen[finish]();
};

function circle(pen, x, y, radius) {
  pen.moveTo(x + radius, y);
  pen.arc(x, y, Math.abs(radius), 0, 2 * Math.PI);
}

function line(pen, points, { kind, size }) {
  trace(pen, points);
  pen.lineWidth = size || 1;
  pen.setLineDash(kind === "dashes" ? [4 * pen.lineWidth, 2 * pen.lineWidth] : []);
  pen.stroke();
  pen.setLineDash([]);
}

function picture(pen, [[left, bottom], [right, top]], { kind, images }) {
  pen.imageSmoothingEnabled = kind === "bitmap";
  pen.drawImage(themed(images), left, top, right - left, bottom - top);
}

const PAINTERS = {
  line,
  dashes: line,
  raster: picture,
  bitmap: picture,
  polygon(pen, points) {
    trace(pen, points);
    pen.fill("evenodd");
  },
  circle(pen, [[x, y], [edge]]) {
    pen.beginPath();
    circle(pen, x, y, edge - x);
    pen.fill();
  },
  label: (pen, [[x, y]], { content }) => pen.fillText(content, x, y),
  disc: symbols("fill", circle),
  ring: symbols("stroke", circle),
  cross: symbols("stroke", (pen, x, y, reach) => {
    for (const rise of [reach, -reach]) {
      pen.moveTo(x - reach, y - rise);
      pen.lineTo(x + reach, y + rise);
    }
  }),
  diamond: symbols("fill", (pen, x, y, reach) => {
    pen.moveTo(x - reach, y);
    for (const [right, down] of [[0, -1], [1, 0], [0, 1]]) {
      pen.lineTo(x + right * reach, y + down * reach);
    }
  }),
};

/** Return about `count` ticks between two ends, each as a place and its label. */
function ticksBetween(low, high, count, { names = [], isLog = false, isWhole = false }) {
  if (names.length) {
    const stride = Math.ceil(names.length / count);
    return [...names.entries()].filter(([place]) => place % stride === 0);
  }
  if (isLog && high - low < 2) {
    const plain = ticksBetween(10 ** low, 10 ** high, count, {});
    return plain.map(([value, label]) => [Math.log10(value), label]);
  }
  const least = Math.max((high - low) / count, isLog || isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((multiple) => multiple * power >= least);
  const ticks = [];
  for (let at = Math.ceil(low / step); at * step <= high && ticks.length <= count; at++) {
    const value = Number((isLog ? 10 ** (at * step) : at * step).toPrecision(10));
    const label = value && Math.abs(value) < 1e-3 ? value.toExponential() : String(value);
    ticks.push([at * step, label.replace("-", "−")]);
  }
  return ticks;
}

/** A canvas that shows one frame of a reel. A `strip` is a low chart, with less lettering. */
class SceneView {
  constructor(isStrip = false) {
    this.isStrip = isStrip;
    this.canvas = element("canvas", { role: "img" });
    this.pen = this.canvas.getContext("2d");
    this.afterPaint = () => {};
    new ResizeObserver(() => this.paint()).observe(this.canvas);
    addEventListener("themechange", () => this.paint());
  }

  show(reel, frame) {
    if (reel === this.reel && frame === this.frame) return;
    Object.assign(this, { reel, frame });
    this.paint();
  }

  /** Return the pixel at which a value on an axis lies. Axis 0 is across, and 1 is up. */
  pixelOf(value, axis) {
    const { origin, step } = this.reel;
    return ((value - origin[axis]) / step[axis]) * this.scale[axis] + this.offset[axis];
  }

  paint() {
    const { canvas, pen, reel } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!reel || !width || !height) return;
    const size = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    pen.save();
    pen.scale(size[0] / width, size[1] / height);
    const font = `${width < 480 ? 11 : 12}px system-ui, sans-serif`;
    Object.assign(pen, { font, textAlign: "center", textBaseline: "middle", lineJoin: "bevel" });
    this.paintBackground(width, height);
    if (reel.axes) this.paintAxes(width, height);
    else this.fit([0, 0, width, height]);
    pen.beginPath();
    pen.rect(...this.box);
    pen.clip();
    for (const shape of reel.frames[this.frame]) this.paintShape(...reel.shapes[shape]);
    pen.restore();
    this.afterPaint();
  }

  /** Choose the scale at which the frame's view fills a box, as the window does. */
  fit(box) {
    const [left, bottom, right, top] = this.reel.views[this.frame];
    const [x, y, width, height] = (this.box = box);
    let [across, up] = [width / (right - left), height / (top - bottom)];
    if (!this.reel.axes) across = up = Math.min(across, up);
    const spare = this.reel.hasHorizon ? height - (top - bottom) * up : 0;
    this.scale = [across, -up];
    this.offset = [
      x + (width - (left + right) * across) / 2,
      y + (height + (bottom + top) * up) / 2 + (SKY_SHARE - 0.5) * spare,
    ];
    this.canvas.dataset.box = box;
  }

  paintBackground(width, height) {
    const { pen, reel } = this;
    pen.fillStyle = colourOf(reel.axes ? "paper" : "sky");
    if (reel.hasHorizon) {
      const grades = pen.createLinearGradient(0, 0, 0, height);
      grades.addColorStop(0, colourOf("zenith"));
      grades.addColorStop(0.9, colourOf("horizon"));
      pen.fillStyle = grades;
    }
    pen.fillRect(0, 0, width, height);
  }

  paintAxes(width, height) {
    const { pen, reel, isStrip } = this;
    const [left, bottom, right, top] = reel.views[this.frame].map(
      (edge, at) => reel.origin[at % 2] + edge * reel.step[at % 2],
    );
    const tall = height - (isStrip ? 1.5 : 3.25) * LINE;
    const upward = ticksBetween(bottom, top, Math.max(Math.floor(tall / (isStrip ? 18 : 36)), 2), {
      names: reel.ticks[1],
      isLog: reel.isLog,
    });
    const widest = Math.max(0, ...upward.map(([, label]) => pen.measureText(label).width));
    const margin = Math.round(Math.min(widest, width / 4) + 2 * LINE);
    const wide = width - margin - LINE;
    this.fit([margin, LINE / 4, wide, tall]);
    const foot = LINE / 4 + tall;
    const [faint, rule] = ["faint", "rule"].map(colourOf);
    const across = ticksBetween(left, right, Math.max(Math.floor(wide / 64), 2), {
      names: reel.ticks[0],
      isWhole: reel.isWholeAcross,
    });
    const gridLine = (colour, ...box) => {
      Object.assign(pen, { fillStyle: colour, globalAlpha: 0.6 }).fillRect(...box);
      Object.assign(pen, { fillStyle: faint, globalAlpha: 1 });
    };
    for (const [place, label] of across) {
      const x = Math.round(this.pixelOf(place, 0));
      gridLine(rule, x, LINE / 4, 1, tall);
      pen.fillText(label, x, foot + 0.75 * LINE, wide / across.length);
    }
    for (const [place, ink] of reel.events) {
      gridLine(themed(ink), Math.round(this.pixelOf(place, 0)), LINE / 4, 1, tall);
    }
    pen.textAlign = "right";
    for (const [place, label] of upward) {
      const y = Math.round(this.pixelOf(place, 1));
      gridLine(rule, margin, y, wide, 1);
      pen.fillText(label, margin - 5, y, width / 4);
    }
    Object.assign(pen, { textAlign: "center", fillStyle: isStrip ? faint : colourOf("text") });
    if (!isStrip) pen.fillText(reel.axes[0], margin + wide / 2, foot + 2 * LINE, wide);
    pen.rotate(-Math.PI / 2);
    pen.fillText(reel.axes[1], -foot / 2, 0.8 * LINE, tall);
    pen.rotate(Math.PI / 2);
  }

  paintShape(styleNumber, start, corners, copies) {
    const { pen, reel, scale, offset } = this;
    const style = reel.styles[styleNumber];
    pen.fillStyle = pen.strokeStyle = themed(style.ink);
    pen.globalAlpha = style.opacity;
    for (let copy = 0; copy < copies; copy++) {
      const points = Array.from({ length: corners }, (_, corner) => {
        const at = 2 * (start + copy * corners + corner);
        return [reel.points[at] * scale[0] + offset[0], reel.points[at + 1] * scale[1] + offset[1]];
      });
      PAINTERS[style.kind](pen, points, style);
    }
  }
}
