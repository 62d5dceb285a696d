// The studio's page: it shows the server's state, and sends it commands.

import { startCamera, startMicrophone } from "./capture.js";
import { element, stem } from "./controls.js";
import { PicturePanel } from "./picture-panel.js";
import { Player } from "./player.js";
import { LOST, command, download, save, upload } from "./requests.js";
import { keepOpen } from "./sockets.js";
import { SoundPanel } from "./sound-panel.js";

const THUMBNAIL_FRAMES = [6, 75]; // once a source is on show, and again when a camera has found its exposure
const BETWEEN_KERNELS_MS = 1000;
const $ = (id) => document.getElementById(id);
const player = new Player($("painting"));
let fixed, state, pictures, sounds;
let framesShown = 0;
let sourceBegan = 0;
let compiledAt = 0;

// Messages

function tell(text) {
  $("notice-text").textContent = text;
  $("notice").hidden = !text;
}
addEventListener("unhandledrejection", (event) => (event.preventDefault(), tell(event.reason.message)));
$("dismiss").onclick = () => tell("");

// The server's state

keepOpen("state", (socket) => {
  socket.onclose = () => ((document.body.className = "lost"), tell(LOST));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.fixed) begin(message.fixed);
    if (message.state) showState(message.state);
    if (message.readout) showReadout(message.readout);
  };
});

function begin(latest) {
  if (state && latest.run !== fixed.run) command("style", { name: state.style.name, changes: state.style.values });
  [fixed, state, pictures, sounds] = [latest, null, new PicturePanel(latest), new SoundPanel(latest)];
  const cameras = Object.entries(fixed.cameras).map(([address, title]) =>
    element("button", { onclick: () => command("camera", { address }) }, title),
  );
  $("cameras").replaceChildren(...cameras);
  $("server-cameras").hidden = !cameras.length;
  document.body.className = "";
  tell("");
  for (const device of [camera, microphone]) if (device.interrupted) device.start();
}

function showState(latest) {
  const { source, notice, recording } = latest;
  if (source.number !== state?.source.number) sourceBegan = framesShown;
  if (state && notice[0] !== state.notice[0]) tell(notice[1]);
  state = latest;
  pictures.show(state);
  sounds.show(state);
  $("invitation").hidden = source.name !== "demo";
  $("camera").ariaPressed = source.name === "camera";
  $("demo").ariaPressed = source.name === "demo";
  $("evolve").ariaPressed = source.evolving;
  $("source").textContent = ["camera", "demo"].includes(source.name) ? "" : source.name;
  $("record").ariaPressed = recording;
  $("command").textContent = state.command;
}

function showReadout({ fps, delay_ms, places, recorded_s, generation, finished, compiling }) {
  if (compiling) compiledAt = Date.now();
  $("compiling").hidden = Date.now() - compiledAt > BETWEEN_KERNELS_MS;
  const evolution = generation === null ? "Studying the picture…" : `Generation ${generation}${finished ? " · finished" : ""}`;
  $("readout").textContent = state.source.evolving ? evolution : fps ? `${fps} fps · ${delay_ms} ms` : "Warming up…";
  const time = new Date(1000 * recorded_s).toISOString().slice(recorded_s < 3600 ? 14 : 11, 19);
  $("record").textContent = state.recording ? `Stop and save · ${time}` : "Record";
  sounds.follow(places);
}

player.addEventListener("frame", () => THUMBNAIL_FRAMES.includes(++framesShown - sourceBegan) && pictures?.refreshThumbnails());

// Sources

function device(start) {
  return {
    stop: null,
    interrupted: false,
    async start() {
      if (this.stop) return;
      [this.stop, this.interrupted] = [() => {}, false];
      const ended = (lost) => ([this.stop, this.interrupted] = [null, lost]);
      this.stop = await start(ended).catch((error) => (ended(false), Promise.reject(error)));
    },
  };
}
const [camera, microphone] = [device(startCamera), device(startMicrophone)];

async function use(files, asSound) {
  for (const file of files) {
    tell(`Opening ${file.name}…`);
    showTab(await upload(file, asSound));
    tell("");
  }
}

$("invitation").onclick = $("camera").onclick = () => (tell(""), camera.start());
$("microphone").onclick = () => (tell(""), microphone.start());
$("demo").onclick = () => command("demo");
$("evolve").onclick = () => (state.source.evolving ? command("style", { name: state.style.name }) : command("evolve"));
for (const [kind, asSound] of [["picture", false], ["sound", true]]) {
  $(`open-${kind}`).onclick = () => $(`${kind}-file`).click();
  $(`${kind}-file`).onchange = ({ target }) => use([...target.files], asSound).finally(() => (target.value = ""));
}
addEventListener("dragover", (event) => (event.preventDefault(), ($("drop").hidden = false)));
$("drop").ondragleave = () => ($("drop").hidden = true);
addEventListener("drop", (event) => {
  event.preventDefault();
  $("drop").hidden = true;
  use([...event.dataTransfer.files], false);
});

// Views

function showView() {
  const view = $("views").elements.view.value;
  $("wipe").hidden = view !== "wipe";
  player.view = view === "wipe" ? `wipe:${$("wipe").value}` : view;
}
$("views").oninput = $("wipe").oninput = showView;
new ResizeObserver(fitWipe).observe($("painting"));
player.addEventListener("frame", fitWipe);

function fitWipe() {
  if ($("wipe").hidden) return;
  const { width, height, clientWidth, clientHeight } = $("painting");
  $("wipe").style.width = `${Math.min(clientWidth, (clientHeight * width) / height)}px`;
}

function showTab(name) {
  $("tabs").elements.tab.value = name;
  for (const section of document.querySelectorAll("aside > section")) section.hidden = section.id !== name;
}
$("tabs").oninput = ({ target }) => showTab(target.value);
$("fold").onclick = () => ($("fold").ariaExpanded = !($("panel").hidden = !$("panel").hidden));
$("mute").oninput = ({ target }) => (player.muted = !target.checked);

// Keeping

$("snapshot").onclick = () => save("keep/snapshot", "cbmp-snapshot.png");
$("style-file").onclick = () => save("keep/style", `my-${stem(state.style.name)}.toml`);
$("record").onclick = async () => {
  if (!state.recording) return command("record");
  const name = await command("stop");
  download(`keep/${name}`, name);
};
for (const [id, text] of [["copy-command", () => state.command], ["copy-link", () => $("show").href]]) {
  const label = $(id).textContent;
  $(id).hidden = !navigator.clipboard;
  $(id).onclick = async () => {
    await navigator.clipboard.writeText(text());
    $(id).textContent = "Copied";
    setTimeout(() => ($(id).textContent = label), 1500);
  };
}
