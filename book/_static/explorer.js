// Swaps prerendered states into each explorer. mlnotes/widgets/prerender.py gives their format.
(() => {
  "use strict";

  // A script and not fetch, which a page opened from file:// may not use.
  async function loadTable(path) {
    const script = document.createElement("script");
    script.src = document.documentElement.dataset.content_root + path;
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(script, { onload, onerror })));
    const text = atob(script.states);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  const isToggle = (field) => field.type === "checkbox";
  const position = (field) => Number(isToggle(field) ? field.checked : field.value);
  const size = (field) => (isToggle(field) ? 2 : field.options?.length ?? Number(field.max) + 1);
  const nearest = (stops, x) =>
    stops.reduce((best, stop, i) => (Math.abs(stop - x) < Math.abs(stops[best] - x) ? i : best), 0);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

  // What a link calls each position: values, since a later edition may change the grid.
  function values(field) {
    if (isToggle(field)) return ["off", "on"];
    if (field.options) return [...field.options].map((option) => option.text);
    return field.dataset.values.slice(1, -1).split(",").map(Number); // JSON lacks Infinity
  }

  // The position that a link's value stands for, or -1. Between stops, the nearer one.
  function locate(field, text) {
    const stops = values(field);
    if (field.type !== "range") return stops.indexOf(text);
    const number = text.trim() ? Number(text) : NaN;
    if (stops.includes(number)) return stops.indexOf(number);
    return stops[0] < number && number < stops.at(-1) ? nearest(stops, number) : -1;
  }

  class Explorer {
    constructor(figure) {
      this.figure = figure;
      this.form = figure.querySelector("form");
      this.fields = [...this.form.querySelectorAll("input, select")];
      this.panels = [...figure.querySelectorAll(".ml-panel")];
      this.readout = figure.querySelector(".ml-readout [role=status]");
      this.presets = [...this.form.querySelectorAll("[data-state]")];
      this.shown = this.panels.map(() => []);
      this.points = JSON.parse(figure.dataset.points).map((point) => this.addHandle(point));

      this.form.addEventListener("input", () => this.update());
      for (const preset of this.presets)
        preset.onclick = () => {
          this.pause();
          this.move(this.fields, JSON.parse(preset.dataset.state));
        };
      for (const player of this.form.querySelectorAll(".ml-player")) this.addPlayer(player);
      this.addSharing();
      this.markPreset();
    }

    load() {
      this.loading ??= loadTable(this.figure.dataset.states).then(
        (table) => {
          this.table = table;
          this.draw();
          this.figure.dataset.ready = "true";
        },
        () => {
          this.form.inert = true;
          this.form.before("This figure's states could not be loaded. Try reloading the page.");
        },
      );
    }

    move(fields, positions) {
      fields.forEach((field, i) => {
        if (isToggle(field)) field.checked = Boolean(positions[i]);
        else field.value = positions[i];
      });
      this.update();
    }

    update() {
      for (const field of this.fields.filter((field) => field.type === "range")) {
        const text = (field.texts ??= JSON.parse(field.dataset.texts))[field.value];
        if (field.getAttribute("aria-valuetext") === text) continue;
        field.setAttribute("aria-valuetext", text);
        field.closest(".ml-dial").querySelector(".ml-value").textContent = text;
      }
      this.markPreset();
      this.note.replaceChildren();
      // The address must not go on naming a state that the reader has left.
      const anchor = `#${this.figure.id}`;
      if (this.linked && location.hash.startsWith(`${anchor}?`))
        history.replaceState(null, "", anchor);
      this.linked = false;
      if (this.table) this.draw();
      else this.load();
    }

    addSharing() {
      const button = make("button", { type: "button", className: "ml-share" });
      button.append("Copy link");
      button.onclick = () => this.copyLink();
      this.note = make("p", { className: "ml-note" });
      this.note.setAttribute("aria-live", "polite");
      this.form.append(button);
      this.form.after(this.note);
    }

    async copyLink() {
      this.pause();
      const settings = this.fields.map((field) => [field.dataset.key, values(field)[position(field)]]);
      const link = new URL(`#${this.figure.id}?${new URLSearchParams(settings)}`, location.href).href;
      history.replaceState(null, "", link);
      this.linked = true;
      try {
        await navigator.clipboard.writeText(link);
      } catch {
        // Plain http has no clipboard API, and a browser may refuse it anywhere.
        const box = make("textarea", { value: link, readOnly: true });
        box.setAttribute("aria-label", "Link to this state");
        this.note.replaceChildren("The browser would not copy the link. Here it is:", box);
        box.focus();
        box.select();
        if (!document.execCommand("copy")) return;
        this.form.querySelector(".ml-share").focus();
      }
      const reach = location.protocol === "file:" ? "on this computer " : "";
      this.note.textContent = `Link copied. It opens this figure ${reach}with these settings.`;
    }

    // Show the state in a link's query. Half of one could mislead, so any fault gives the default.
    follow(query) {
      const defaults = JSON.parse(this.presets.at(-1).dataset.state);
      const state = [...defaults];
      const fits = [...new URLSearchParams(query)].every(([key, text]) => {
        const i = this.fields.findIndex((field) => field.dataset.key === key);
        return i >= 0 && (state[i] = locate(this.fields[i], text)) >= 0;
      });
      this.pause();
      this.linked = false;
      this.move(this.fields, fits ? state : defaults);
      this.linked = true;
      if (!fits) this.note.append("The link's settings do not fit this figure, so these are its defaults.");
    }

    markPreset() {
      const state = JSON.stringify(this.fields.map(position));
      for (const preset of this.presets.slice(0, -1))
        preset.setAttribute("aria-pressed", preset.dataset.state === state);
    }

    draw() {
      const { pieces, states } = this.table;
      const index = this.fields.reduce((sum, field) => sum * size(field) + position(field), 0);
      const [readout, grids, ...panels] = states[index];
      if (this.readout) this.readout.textContent = pieces[readout];
      panels.forEach((layers, p) => {
        const svg = this.panels[p].firstChild;
        while (svg.children.length > layers.length) svg.lastChild.remove();
        layers.forEach((layer, i) => {
          if (!svg.children[i]) svg.append(document.createElementNS(svg.namespaceURI, "g"));
          if (this.shown[p][i] !== layer) svg.children[i].innerHTML = pieces[layer];
        });
        this.shown[p] = layers;
      });
      JSON.parse(pieces[grids]).forEach((stops, i) => {
        const { handle, fields } = Object.assign(this.points[i], { stops });
        const [left, top] = fields.map((field, axis) => `${100 * stops[axis][field.value]}%`);
        Object.assign(handle.style, { left, top });
        handle.hidden = false;
      });
    }

    addPlayer(player) {
      const slider = player.parentElement.querySelector("input");
      const play = player.querySelector("[data-play]");
      const step = (by) => this.move([slider], [position(slider) + by]);
      slider.addEventListener("input", () => this.pause());
      for (const button of player.querySelectorAll("[data-move]"))
        button.onclick = () => {
          this.pause();
          step(Number(button.dataset.move));
        };
      play.onclick = () => {
        const wasPlaying = this.playing === play;
        this.pause();
        if (wasPlaying) return;
        const atEnd = slider.value === slider.max;
        if (reducedMotion.matches) {
          this.move([slider], [atEnd ? 0 : slider.max]);
          const end = atEnd ? "first" : "last";
          return this.note.append(`You prefer reduced motion, so Play went straight to the ${end} step.`);
        }
        if (atEnd) this.move([slider], [0]);
        this.playing = play;
        play.setAttribute("aria-pressed", true);
        this.readout?.setAttribute("aria-live", "off"); // too fast to be read aloud
        this.timer = setInterval(() => {
          step(1);
          if (slider.value === slider.max) this.pause();
        }, player.dataset.interval);
      };
    }

    pause() {
      clearInterval(this.timer);
      this.playing?.setAttribute("aria-pressed", false);
      this.readout?.removeAttribute("aria-live");
      this.playing = null;
    }

    addHandle({ label, panel: index, dials }) {
      const panel = this.panels[index];
      const handle = make("button", { type: "button", className: "ml-handle", hidden: true });
      handle.setAttribute("aria-label", `${label}: drag, or use the arrow keys`);
      panel.append(handle);
      const point = { handle, fields: dials.map((dial) => this.fields[dial]) };

      const follow = ({ clientX, clientY }) => {
        const box = panel.getBoundingClientRect();
        const at = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
        this.move(point.fields, point.stops.map((stops, axis) => nearest(stops, at[axis])));
      };
      panel.addEventListener("pointerdown", (event) => {
        // A mouse may press anywhere; a finger must take the handle, or the page could not scroll.
        const pressed = event.target.closest(".ml-handle");
        const isFree = event.pointerType === "mouse" && panel.querySelector(".ml-handle") === handle;
        if (!point.stops || event.button !== 0 || (pressed ? pressed !== handle : !isFree)) return;
        event.preventDefault();
        handle.focus({ preventScroll: true, focusVisible: false });
        handle.setPointerCapture(event.pointerId);
        if (!pressed) follow(event);
      });
      handle.onpointermove = (event) => handle.hasPointerCapture(event.pointerId) && follow(event);
      handle.onkeydown = (event) => {
        const keys = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
        if (!(event.key in keys)) return;
        event.preventDefault();
        const [axis, way] = keys[event.key];
        const [field, stops] = [point.fields[axis], point.stops[axis]];
        this.move([field], [position(field) + way * Math.sign(stops[1] - stops[0])]);
      };
      return point;
    }
  }

  const explorers = new Map();
  for (const figure of document.querySelectorAll(".explorer")) {
    const explorer = new Explorer(figure);
    explorers.set(figure.id, explorer);
    reducedMotion.addEventListener("change", ({ matches }) => matches && explorer.pause());
    const onMove = (entries) => (entries.at(-1).isIntersecting ? explorer.load() : explorer.pause());
    new IntersectionObserver(onMove, { rootMargin: "600px" }).observe(figure);
  }

  // A link to a state reads #figure-em_steps?k=2&step=5.
  function followLink() {
    const [, id, query] = location.hash.match(/^#(figure-\w+)(.*)/) ?? [];
    const explorer = explorers.get(id);
    if (!explorer || !query) return; // the browser itself scrolls to a bare anchor
    explorer.follow(query);
    explorer.figure.closest("details")?.setAttribute("open", ""); // as in a solution
    explorer.figure.scrollIntoView({ behavior: "instant" });
    explorer.figure.tabIndex = -1;
    explorer.figure.focus({ preventScroll: true }); // so that Tab goes on from here
  }
  addEventListener("hashchange", followLink);
  followLink();
})();
