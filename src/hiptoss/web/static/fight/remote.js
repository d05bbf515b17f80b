// What a player needs who is not in the room: his turn shows in the tab's title and may ring, and text can be copied.

import { showError } from "./errors.js";

const SHOWN_AS_COPIED = 2_000;
const NOTES = [660, 880]; // in hertz
const NOTE_SECONDS = 0.18;

const bell = document.getElementById("sound");
const isAsked = () => bell !== null && document.getElementById("question").matches(".yours");
let wasAsked = isAsked();
let audio;

export function announceTurn() {
  const asked = isAsked();
  document.title = `${asked ? "● Your turn · " : ""}${document.getElementById("table").dataset.title}`;
  if (asked && !wasAsked) ring();
  wasAsked = asked;
}

const isSoundOn = () => bell?.getAttribute("aria-pressed") === "true";

// A browser lets a page make sounds only from a tap on, so every tap wakes the audio.
function wakeAudio() {
  if (isSoundOn()) (audio ??= new AudioContext()).resume();
}

function ring() {
  if (!isSoundOn() || !audio) return;
  NOTES.forEach((frequency, at) => {
    const start = audio.currentTime + at * NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0.25 })];
    volume.gain.setTargetAtTime(0, start, NOTE_SECONDS / 2);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 3 * NOTE_SECONDS);
  });
}

// Storage can be switched off: the choice then lasts as long as the page.
function remembered(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function switchSound() {
  bell.setAttribute("aria-pressed", !isSoundOn());
  remembered((storage) => storage.setItem("sound", isSoundOn()));
  wakeAudio();
  ring();
}

// `navigator.clipboard` is not there over plain HTTP, which is how phones come on a local network.
function copy(button) {
  const field = Object.assign(document.createElement("textarea"), { className: "sr-only", readOnly: true });
  field.value = button.dataset.copy;
  button.after(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  button.focus({ preventScroll: true });
  if (!copied) return showError(new Error("This browser would not copy it. Select the text, and copy it by hand."));
  const label = button.firstElementChild;
  label.textContent = document.getElementById("spoken").textContent = "Copied";
  setTimeout(() => (label.textContent = label.dataset.text), SHOWN_AS_COPIED);
}

export function listenForRemotePlay() {
  bell?.setAttribute("aria-pressed", remembered((storage) => storage.getItem("sound")) === "true");
  bell?.addEventListener("click", switchSound);
  document.addEventListener("keydown", wakeAudio);
  document.addEventListener("click", ({ target }) => {
    wakeAudio();
    const button = target.closest("[data-copy]");
    if (button) copy(button);
  });
  announceTurn();
}
