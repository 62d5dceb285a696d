// Asking the studio's server for things. A failure throws an Error whose message says what to do.

export const LOST = "The studio has stopped. Start it again with “cbmp studio”, and this page will carry on.";

async function request(path, options) {
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(LOST)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export async function command(type, rest) {
  return (await request("command", { method: "POST", body: JSON.stringify({ type, ...rest }) })).json();
}

const waiting = new Map();
let sending = null;

// Changes go one request at a time, so the last one wins and a dragged slider builds no queue.
export function change(changes, sound = null) {
  waiting.set(sound, { ...waiting.get(sound), ...changes });
  return (sending ??= sendChanges().finally(() => (sending = null)));
}

async function sendChanges() {
  for (const [sound, changes] of waiting) {
    waiting.delete(sound);
    await command("set", { changes, sound });
  }
}

export async function upload(file, asSound) {
  const query = new URLSearchParams({ name: file.name, ...(asSound && { sound: 1 }) });
  return (await request(`upload?${query}`, { method: "POST", body: file })).json();
}

export function download(href, name) {
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

export async function save(path, name) {
  const address = URL.createObjectURL(await (await request(path)).blob());
  download(address, name);
  setTimeout(URL.revokeObjectURL, 60_000, address);
}
