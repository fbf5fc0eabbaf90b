// The page's theme, its questions and its tables, and helpers for the scripts that follow.
// Users' text reaches the page only as text nodes, attributes and canvas text, never as markup.
const root = document.documentElement;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : systemIsDark.matches);
const themed = ([light, dark]) => (isDark() ? (dark ?? light) : light);
const colourOf = (role) => getComputedStyle(root).getPropertyValue(`--${role}`);

/** Make an element from a name such as "div.card.wide". */
function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const isDrawing = ["svg", "path"].includes(tag);
  const made = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** Give an element a light and a dark colour, between which the style sheet chooses. */
function inked(target, [light, dark]) {
  target.classList.add("inked");
  target.style.setProperty("--light-ink", light);
  target.style.setProperty("--dark-ink", dark);
  return target;
}

function button(name, label, onClick, attributes = {}) {
  const made = element(name, attributes, label);
  made.addEventListener("click", onClick);
  return made;
}

function setUpTheme(toggle) {
  const announce = () => {
    root.classList.toggle("dark", isDark());
    toggle.textContent = isDark() ? "Light" : "Dark";
    toggle.setAttribute("aria-label", `${toggle.textContent} theme`);
    dispatchEvent(new Event("themechange"));
  };
  toggle.hidden = false;
  toggle.addEventListener("click", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    announce();
  });
  systemIsDark.addEventListener("change", announce);
  announce();
}

function setUpQuestion(question) {
  const choices = [...question.querySelectorAll(".choices button")];
  const correct = choices.find((choice) => "correct" in choice.dataset);
  for (const choice of choices) {
    choice.addEventListener("click", () => {
      for (const each of choices) each.setAttribute("aria-pressed", each === choice);
      question.classList.toggle("marked", Boolean(correct));
      const verdict = choice === correct ? "Right." : "Not quite.";
      question.querySelector("[role=status]").textContent = correct ? verdict : "";
      question.querySelector("details")?.setAttribute("open", "");
    });
  }
}

/** Sort the rows by a column when its name is clicked. Empty cells always come last. */
function setUpTable(table) {
  const names = [...table.tHead.rows[0].cells];
  const words = new Intl.Collator(undefined, { numeric: true });
  const keyOf = (cell) => cell?.dataset.number ?? cell?.textContent ?? "";
  names.forEach((name, column) =>
    name.addEventListener("click", () => {
      const sign = name.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const each of names) each.removeAttribute("aria-sort");
      name.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows].sort((first, second) => {
        const [a, b] = [first, second].map((row) => keyOf(row.cells[column]));
        if (!a || !b) return !a - !b;
        return sign * ("number" in name.dataset && !isNaN(a - b) ? a - b : words.compare(a, b));
      });
      table.tBodies[0].append(...rows);
    }),
  );
}

setUpTheme(document.getElementById("theme"));
document.querySelectorAll(".question").forEach(setUpQuestion);
document.querySelectorAll(".table table").forEach(setUpTable);

/** Read the whole numbers that neurolab/figures/web/numbers.py wrote as text. */
function numbersIn(text) {
  const numbers = new Float64Array(text.length);
  let count = 0;
  for (let at = 0, value = 0, worth = 1; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 63;
    value += (digit % 32) * worth;
    worth *= 32;
    if (digit < 32) {
      numbers[count++] = value % 2 ? -(value + 1) / 2 : value / 2;
      value = 0;
      worth = 1;
    }
  }
  return numbers.slice(0, count);
}

/** Read numbers that were written as the differences between them. */
function sumsIn(text) {
  let sum = 0;
  return numbersIn(text).map((difference) => (sum += difference));
}
