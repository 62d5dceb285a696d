// Controls for declared settings. sliders.py describes them.

const STEPS = 200;
const MOST_FACTOR = 2.5;

// Text given here is only ever text.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const stem = (path) => path.replace(/^.*[/\\]|\.\w+$/g, "");
const tidy = (number) => Number(number.toPrecision(3));
const clamp = (value, { low, high }) => Math.min(high, Math.max(low, value));

// Gives a label with the control in it. Its `show(value)` follows the server, except while a hand is on it.
export function control(setting, label, changed, format = String) {
  const { kind, low, high } = setting;
  const wide = low > 0 && high / low > 20; // such a range is easier to use on a logarithmic scale
  const toValue = (share) => (wide ? low * (high / low) ** share : low + (high - low) * share);
  const toShare = (value) => (wide ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low));
  const output = element("span", { className: "value", ariaHidden: true });
  const input = kind === "choice"
    ? element("select", {}, ...setting.choices.map((choice) => new Option(choice)))
    : element("input", { type: kind, ...(kind === "range" && { max: STEPS }) });

  const read = () => {
    if (kind !== "range") return kind === "checkbox" ? input.checked : input.value;
    const value = toValue(input.value / STEPS);
    return clamp(setting.whole ? Math.round(value) : tidy(value), setting);
  };
  const write = (value) => kind === "range" && (output.textContent = input.ariaValueText = format(value));
  let touched = 0;
  input.oninput = () => {
    touched = Date.now();
    write(read());
    changed(read());
  };
  const made = element("label", { className: `control ${kind}`, title: setting.help }, element("span", {}, label));
  made.append(output, input);
  made.show = (value) => {
    if (Date.now() - touched < 500) return;
    if (kind === "checkbox") input.checked = value;
    else input.value = kind === "range" ? STEPS * toShare(value) : value;
    write(value);
  };
  return made;
}

// One slider that scales several settings, from their values in the chosen style.
export function scaler({ label, keys, power }, settings, usual, changed) {
  const scale = (factor) =>
    Object.fromEntries(keys.map((key) => [key, clamp(tidy(usual()[key] * factor ** power), settings[key])]));
  const range = { kind: "range", low: -1, high: 1, help: settings[keys[0]].help };
  const percent = (amount) => `${Math.round(100 * MOST_FACTOR ** amount)}%`;
  const made = control(range, label, (amount) => changed(scale(MOST_FACTOR ** amount)), percent);
  const show = made.show;
  made.show = (values) => {
    const ratios = keys.filter((key) => usual()[key] && values[key]).map((key) => values[key] / usual()[key]).sort();
    show(clamp(power * Math.log(ratios[ratios.length >> 1] ?? 1) / Math.log(MOST_FACTOR), range));
    made.querySelector("input").disabled = !keys.some((key) => usual()[key]);
  };
  return made;
}
