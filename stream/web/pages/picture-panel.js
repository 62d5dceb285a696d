// The styles, as thumbnails of the picture on show, and their settings.

import { control, element, scaler, stem } from "./controls.js";
import { change, command } from "./requests.js";

const LONGEST_REST_MS = 300;
const BLANK = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>";
const words = (key) => key.replace(/_s$/, " (s)").replace(/_deg$/, " (°)").replaceAll("_", " ");

export class PicturePanel {
  #fixed;
  #name;
  #turn;
  #updates = [];

  constructor(fixed) {
    this.#fixed = fixed;
    document.getElementById("styles").replaceChildren(...Object.keys(fixed.styles).map((name) => this.#style(name)));
    document.getElementById("plain").replaceChildren(...fixed.plain.map((slider) => this.#plain(slider)));
    const tables = Object.groupBy(Object.values(fixed.style), ({ key }) => key.match(/(.*)\./)?.[1] ?? "paint");
    document.getElementById("tables").replaceChildren(...Object.entries(tables).map((table) => this.#table(...table)));
    document.getElementById("reset").onclick = () => command("style", { name: this.#name });
  }

  show({ style, source }) {
    this.#name = style.name;
    for (const update of this.#updates) update(style.values);
    for (const button of document.querySelectorAll("#styles button")) {
      button.ariaPressed = button.value === style.name && !source.evolving;
    }
  }

  // One at a time, with rests, so that the live picture keeps most of the machine. A later call takes over.
  async refreshThumbnails() {
    const turn = (this.#turn = Date.now());
    for (const image of document.querySelectorAll("#styles img")) {
      const began = performance.now();
      if (turn !== this.#turn) return;
      image.src = `thumbnail?${new URLSearchParams({ style: image.parentNode.value, turn })}`;
      await image.decode().catch(() => {});
      await new Promise((done) => setTimeout(done, Math.min(performance.now() - began, LONGEST_REST_MS)));
    }
  }

  #style(name) {
    const [title, onclick] = [this.#fixed.styles[name].description, () => command("style", { name })];
    const thumbnail = element("img", { alt: "", src: BLANK });
    return element("button", { value: name, title, onclick }, thumbnail, element("span", {}, stem(name)));
  }

  #plain(slider) {
    if (!slider.power) return this.#control(this.#fixed.style[slider.keys[0]], slider.label);
    const made = scaler(slider, this.#fixed.style, () => this.#fixed.styles[this.#name], change);
    this.#updates.push(made.show);
    return made;
  }

  #table(name, settings) {
    const controls = settings.map((setting) => this.#control(setting, words(setting.key.split(".").pop())));
    return element("details", {}, element("summary", {}, name), ...controls);
  }

  #control(setting, label) {
    const made = control(setting, label, (value) => change({ [setting.key]: value }));
    this.#updates.push((values) => made.show(values[setting.key]));
    return made;
  }
}
