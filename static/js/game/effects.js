// Confetti for a win, and sounds for moves. The tones are synthesised, so nothing is downloaded.

const PIECES = 48;
const REACH_VMIN = 45;
const COLOURS = ["#ff8a50", "#ffd35c", "#6fd89b", "#7db4ff", "#fff8ea"];
const TUNES = { move: [660], hit: [140, 90], won: [523, 659, 784, 1047], lost: [196, 147, 98] };
const NOTE_SECONDS = 0.09;

// The confetti lets clicks through, so the next game need not wait for it.
export function celebrate(pane) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const layer = Object.assign(document.createElement("div"), { className: "confetti" });
  pane.append(layer);
  const flights = Array.from({ length: PIECES }, (_, place) => {
    const piece = layer.appendChild(document.createElement("i"));
    const [angle, distance] = [
      Math.random() * 2 * Math.PI,
      REACH_VMIN * (0.3 + 0.7 * Math.random()),
    ];
    const [x, y] = [Math.cos(angle) * distance, Math.sin(angle) * distance];
    piece.style.background = COLOURS[place % COLOURS.length];
    const path = {
      translate: ["0 0", `${x}vmin ${y}vmin`, `${1.1 * x}vmin ${y + 10}vmin`],
      rotate: ["0turn", `${1 + Math.random()}turn`],
      opacity: [1, 1, 0],
    };
    return piece.animate(path, { duration: 1100, easing: "ease-out", fill: "forwards" }).finished;
  });
  Promise.allSettled(flights).then(() => layer.remove());
}

let audio;

export function playTune(name) {
  audio ??= new AudioContext();
  TUNES[name].forEach((pitch, place) => {
    const start = audio.currentTime + place * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency: pitch });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.12, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 1.5 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1.5 * NOTE_SECONDS);
  });
}
