// The mixer: a card for each sound, with its spectrogram and the playhead's latest jumps.

import { control, element, stem } from "./controls.js";
import { change, command, save } from "./requests.js";

const JUMPS_SHOWN = 4;
const FORMATS = { gain_db: (value) => `${Math.round(value)} dB` };
const percent = (value) => `${Math.round(100 * value)}%`;

export class SoundPanel {
  #settings;
  #cards = new Map();

  constructor(fixed) {
    this.#settings = fixed.sound;
    document.getElementById("sounds").replaceChildren();
    document.getElementById("loop").onclick = () => save("keep/loop", "mix-loop.wav");
  }

  show({ sounds }) {
    for (const [number, card] of this.#cards) {
      if (!sounds[number]) this.#cards.delete(number), card.node.remove();
    }
    for (const [number, sound] of Object.entries(sounds)) {
      if (!this.#cards.has(number)) this.#cards.set(number, new Card(Number(number), sound, this.#settings));
      this.#cards.get(number).show(sound.values);
    }
    document.getElementById("no-sounds").hidden = this.#cards.size > 0;
    document.getElementById("loop").hidden = Object.values(sounds).filter(({ live }) => !live).length < 2;
  }

  follow(places) {
    for (const [number, card] of this.#cards) if (places[number]) card.follow(...places[number]);
  }
}

class Card {
  #controls;
  #playhead = element("canvas", { width: 640, height: 160 });
  #jumps = [];
  #last = null;

  constructor(number, { name, live }, settings) {
    this.#controls = settings.map((setting) => {
      const changed = (value) => change({ [setting.key]: value }, number);
      return [setting.key, control(setting, setting.label, changed, FORMATS[setting.key] ?? percent)];
    });
    const title = live ? "Microphone" : name;
    const remove = { className: "remove", ariaLabel: `Remove ${title}`, onclick: () => command("remove", { sound: number }) };
    this.node = element("article", {}, element("header", {}, element("h3", { title }, title), element("button", remove, "×")));
    if (!live) {
      const image = element("img", { src: `sounds/${number}/spectrogram`, alt: `Spectrogram of ${name}` });
      this.node.append(element("figure", {}, image, this.#playhead));
    }
    this.node.append(...this.#controls.map(([, made]) => made));
    if (!live) {
      const onclick = () => save(`sounds/${number}/loop`, `${stem(name)}-loop.wav`);
      this.node.append(element("button", { onclick }, "Save a seamless loop"));
    }
    document.getElementById("sounds").append(this.node);
  }

  show(values) {
    for (const [key, made] of this.#controls) made.show(values[key]);
  }

  // `lead` is how far the place is ahead of the time played, which changes only at a jump.
  follow(place, lead) {
    const { width, height } = this.#playhead;
    if (this.#last && Math.abs(lead - this.#last.lead) > 0.002) this.#jumps.unshift([this.#last.place, place]);
    this.#jumps.splice(JUMPS_SHOWN);
    this.#last = { place, lead };
    const pen = Object.assign(this.#playhead.getContext("2d"), { lineWidth: 3, fillStyle: "#fff" });
    pen.clearRect(0, 0, width, height);
    for (const [age, [from, to]] of this.#jumps.entries()) {
      pen.strokeStyle = `rgb(255 255 255 / ${0.9 / (1 + age)})`;
      pen.beginPath();
      pen.ellipse((width * (from + to)) / 2, height, (width * Math.abs(to - from)) / 2, 0.7 * height, 0, Math.PI, 0);
      pen.stroke();
    }
    pen.fillRect(place * width - 2, 0, 4, height);
  }
}
