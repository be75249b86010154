// Short tones, made on the spot: nothing to download.

const TUNES = { move: [660], hit: [140, 90], won: [523, 659, 784, 1047], lost: [196, 147, 98] };
const NOTE_SECONDS = 0.09;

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
