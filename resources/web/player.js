// A player: recorded episodes on one clock. neurolab/figures/web/player.py writes its data.
const SECONDS_AT_END = 1.5; // for which the last frame stays, before the episode begins again
const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;
const ICONS = { Play: "M4 2l10 6-10 6z", Pause: "M3 2h4v12H3zM9 2h4v12H9z" };

async function unpacked(template) {
  const bytes = Uint8Array.from(atob(template.content.textContent), (each) => each.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

/** The play button and the slider of time. It runs only while its player can be seen. */
class Clock {
  constructor(player, onTime) {
    Object.assign(this, { onTime, seconds: 0, isSeen: false });
    this.toggle = button("button.play", "", () => this.setPlaying(!this.isPlaying));
    this.slider = element("input", { type: "range", min: 0, "aria-label": "Time" });
    this.reading = element("span.faint");
    this.element = element("div.clock", {}, this.toggle, this.slider, this.reading);
    this.slider.addEventListener("input", () => {
      this.setPlaying(false);
      this.goTo(this.lead.steps[this.slider.value] / this.lead.rate);
    });
    new IntersectionObserver((changes) => {
      this.isSeen = changes.at(-1).isIntersecting;
      this.schedule();
    }).observe(player);
    this.setPlaying(wantsMotion());
  }

  /** Start again, with the frames of the longest of these episodes. */
  load(episodes) {
    const lengthOf = ({ steps, rate }) => steps.at(-1) / (rate ?? 1);
    this.lead = episodes.reduce((best, each) => (lengthOf(each) > lengthOf(best) ? each : best));
    this.length = lengthOf(this.lead);
    this.slider.max = this.lead.steps.length - 1;
    this.element.hidden = !this.length;
    this.goTo(0);
    this.schedule();
  }

  setPlaying(isPlaying) {
    const name = isPlaying ? "Pause" : "Play";
    this.isPlaying = isPlaying;
    this.toggle.setAttribute("aria-label", name);
    this.toggle.replaceChildren(
      element("svg", { viewBox: "0 0 16 16" }, element("path", { d: ICONS[name] })));
    if (isPlaying && this.seconds >= this.length) this.goTo(0);
    this.schedule();
  }

  schedule(before = performance.now()) {
    cancelAnimationFrame(this.request);
    if (!(this.isPlaying && this.isSeen && this.length)) return;
    this.request = requestAnimationFrame((now) => {
      const seconds = this.seconds + Math.min(Math.max(now - before, 0) / 1000, 0.25);
      this.goTo(seconds > this.length + SECONDS_AT_END ? 0 : seconds);
      this.schedule(now);
    });
  }

  goTo(seconds) {
    const { steps, times, rate = 1 } = this.lead;
    const frame = steps.findLastIndex((step) => step <= seconds * rate + 1e-6);
    this.seconds = seconds;
    this.slider.value = frame;
    this.slider.style.setProperty("--fill", `${(100 * frame) / (steps.length - 1 || 1)}%`);
    this.slider.setAttribute("aria-valuetext", (this.reading.textContent = times?.[frame] ?? ""));
    this.onTime(seconds);
  }
}

/** Builds the cards that an outline asks for, and shows the episode that the reader chooses. */
class Player {
  constructor(section, outline, templates) {
    Object.assign(this, { section, outline, templates, episodes: new Map(), columns: [] });
    this.clock = new Clock(section, (seconds) => this.showTime(seconds));
    if (outline.timeline) {
      this.timeline = new TimelineCard(outline.timeline, outline.champion, (at) => this.choose(at));
    } else if (outline.labels?.length > 1 && !outline.sideBySide) {
      const options = outline.labels.map((label) => element("option", {}, label));
      this.chooser = element("select", { "aria-label": "Episode" }, ...options);
      this.chooser.addEventListener("change", () => this.choose(this.chooser.selectedIndex));
    }
    section.addEventListener("keydown", (event) => {
      if (event.key !== " " || event.target.closest("button, select")) return;
      event.preventDefault();
      this.clock.setPlaying(!this.clock.isPlaying);
    });
  }

  episode(number) {
    const unpack = async () => {
      const episode = await unpacked(this.templates[number]);
      return { ...episode, reel: await unwound(episode.reel) };
    };
    if (!this.episodes.has(number)) this.episodes.set(number, unpack());
    return this.episodes.get(number);
  }

  /** Show an episode or, if a neuron or sensor is given, the champion without that part. */
  async choose(number, part = null) {
    const { outline, section } = this;
    const one = part ? outline.lesions[part] : number;
    const wanted = (this.wanted = outline.sideBySide ? [...this.templates.keys()] : [one]);
    this.timeline?.select(number);
    section.setAttribute("aria-busy", true);
    const episodes = await Promise.all(wanted.map((each) => this.episode(each)));
    if (wanted !== this.wanted) return; // the reader has chosen another meanwhile
    if (!this.columns.length) this.build(episodes);
    const focus = section.contains(document.activeElement) && document.activeElement.dataset.focus;
    const lesions = this.lesionsFor(number, part);
    this.columns.forEach((column, at) => {
      column.episode = episodes[at];
      for (const card of column.cards) card.load(episodes[at], lesions);
    });
    if (focus) section.querySelector(`[data-focus="${focus}"]`)?.focus({ preventScroll: true });
    this.clock.load(episodes);
    section.setAttribute("aria-busy", false);
  }

  lesionsFor(number, chosen) {
    const { lesions = {}, champion } = this.outline;
    let hint = "Click a neuron or a sensor to remove it.";
    if (chosen) hint = "Click it again to put it back.";
    if (number !== champion) hint = "Go to the champion to remove neurons.";
    return {
      chosen,
      hint: Object.keys(lesions).length ? hint : "",
      has: (part) => number === champion && part in lesions,
      toggle: async (part) => {
        await this.choose(champion, part === chosen ? null : part);
        this.columns[0].cards[0].element.scrollIntoView({ block: "nearest" }); // on a phone
        if (wantsMotion()) this.clock.setPlaying(true);
      },
    };
  }

  build(episodes) {
    const { outline, section, clock } = this;
    this.columns = episodes.map(({ weights }) => ({
      cards: [new WorldCard(), ...(weights ? [new WeightsCard(), new TracesCard()] : [])],
    }));
    const stage = element("div.stage", {}, ...this.columns.map(({ cards }) =>
      element("div.column-of-cards", {}, ...cards.map((card) => card.element))));
    if (outline.sideBySide) clock.element.classList.add("card");
    else this.columns[0].cards[0].element.append(clock.element);
    section.classList.toggle("side-by-side", Boolean(outline.sideBySide));
    section.classList.toggle("chart", Boolean(outline.isChart));
    section.classList.toggle("has-brain", Boolean(episodes[0].weights));
    const parts = [this.chooser, outline.sideBySide && clock.element, stage, this.timeline?.element];
    section.replaceChildren(...parts.filter(Boolean));
  }

  showTime(seconds) {
    for (const { cards, episode } of this.columns) {
      for (const card of cards) card.showStep?.(seconds * (episode.rate ?? 1));
    }
  }
}

for (const section of document.querySelectorAll(".player")) {
  const [first, ...templates] = section.querySelectorAll("template");
  const outline = await unpacked(first);
  if (outline.timeline) outline.timeline.reel = await unwound(outline.timeline.reel);
  const player = new Player(section, outline, templates);
  await player.choose(outline.first ?? 0);
  if (typeof outline.pausedAt === "number") {
    player.clock.setPlaying(false);
    player.clock.goTo(outline.pausedAt);
  }
}
root.dataset.ready = "";
