// Every sound is made here, from oscillators and noise.

/** Semitones above C, so that a long chain climbs a pentatonic scale. */
const SCALE = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21, 24];
const C5 = 523.25;

/** @type {AudioContext | null} */
let context = null;
/** @type {AudioBuffer | null} */
let noise = null;
/** @type {AudioNode | null} */
let output = null;

// Browsers allow sound only after a gesture. Opening the device takes a while, so the frame that
// answers the gesture goes first.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => requestAnimationFrame(() => setTimeout(open)));
}

function volume() {
  return (Number(document.body.dataset.volume ?? 0) / 100) ** 2;
}

function open() {
  if (!volume()) return;
  if (context) return void context.resume();
  context = new AudioContext();
  output = new DynamicsCompressorNode(context);
  output.connect(context.destination);
  noise = new AudioBuffer({ length: context.sampleRate, sampleRate: context.sampleRate });
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => 2 * Math.random() - 1),
    0,
  );
}

/**
 * Plays a source through an envelope that strikes and dies away.
 * @param {(context: AudioContext, at: number) => [AudioScheduledSourceNode, AudioNode]} make
 * @param {{seconds: number, after?: number, gain?: number}} shape
 */
function voice(make, { seconds, after = 0, gain = 0.3 }) {
  if (!(context?.state === "running" && output && volume()) || document.hidden) return;
  const at = context.currentTime + after;
  const [source, last] = make(context, at);
  const envelope = new GainNode(context, { gain: 0 });
  envelope.gain.setValueAtTime(0, at).linearRampToValueAtTime(gain * volume(), at + 0.005);
  envelope.gain.exponentialRampToValueAtTime(0.0001, at + seconds);
  last.connect(envelope).connect(output);
  source.start(at);
  source.stop(at + seconds);
}

/**
 * @param {number} hertz
 * @param {{seconds: number, after?: number, gain?: number, to?: number, type?: OscillatorType}} shape
 */
function tone(hertz, shape) {
  voice((audio, at) => {
    const source = new OscillatorNode(audio, { frequency: hertz, type: shape.type ?? "triangle" });
    source.frequency.setValueAtTime(hertz, at);
    source.frequency.exponentialRampToValueAtTime(shape.to ?? hertz, at + shape.seconds);
    return [source, source];
  }, shape);
}

/**
 * @param {BiquadFilterType} type
 * @param {number} frequency
 * @param {{seconds: number, after?: number, gain?: number}} shape
 */
function hiss(type, frequency, shape) {
  voice((audio) => {
    const source = new AudioBufferSourceNode(audio, { buffer: noise });
    return [source, source.connect(new BiquadFilterNode(audio, { type, frequency }))];
  }, shape);
}

/**
 * @param {number[]} semitones
 * @param {number} apart In seconds.
 */
function melody(semitones, apart) {
  semitones.forEach((semitone, index) => {
    tone(C5 * 2 ** (semitone / 12), { seconds: 0.45, after: index * apart, gain: 0.25 });
  });
}

function zap() {
  tone(1800, { to: 160, seconds: 0.3, type: "sawtooth", gain: 0.14 });
  hiss("highpass", 3000, { seconds: 0.25, gain: 0.2 });
}

function boom() {
  tone(140, { to: 38, seconds: 0.6, type: "sine", gain: 0.9 });
  hiss("lowpass", 700, { seconds: 0.5, gain: 0.7 });
}

/** @type {Record<string, () => void>} */
const POWERS = {
  h: zap,
  v: zap,
  b: boom,
  t: () => melody([19, 12, 19], 0.09),
  x: () => melody([11, 16, 23], 0.06),
  "*": () => melody(SCALE.slice(3), 0.04),
};

export const sound = {
  swap: () => tone(330, { to: 480, seconds: 0.1, type: "sine", gain: 0.2 }),
  refuse: () => tone(190, { to: 120, seconds: 0.2, gain: 0.35 }),
  tick: () => tone(990, { seconds: 0.07, type: "square", gain: 0.06 }),
  reshuffle: () => hiss("bandpass", 1600, { seconds: 0.5, gain: 0.5 }),
  attack: () => tone(110, { to: 55, seconds: 0.7, type: "sawtooth", gain: 0.3 }),
  shatter: () => hiss("highpass", 6000, { seconds: 0.3, gain: 0.35 }),
  knockout: boom,

  /** @param {number} amount A larger attack climbs higher. */
  launch(amount) {
    tone(220, { to: 500 + 60 * amount, seconds: 0.5, type: "sawtooth", gain: 0.12 });
    hiss("bandpass", 2400, { seconds: 0.45, after: 0.45, gain: 0.3 });
  },

  /** @param {number} amount A larger attack sounds for longer. */
  warn(amount) {
    for (let beat = 0; beat < Math.min(1 + amount / 3, 4); beat++) {
      tone(440, { to: 300, seconds: 0.18, after: 0.16 * beat, type: "square", gain: 0.1 });
    }
  },

  block() {
    for (const hertz of [1320, 1980]) tone(hertz, { seconds: 0.4, after: 0.25, gain: 0.2 });
  },

  freeze() {
    tone(120, { to: 50, seconds: 0.35, type: "sine", gain: 0.7 });
    hiss("bandpass", 4200, { seconds: 0.45, gain: 0.45 });
  },

  win: () => melody([0, 4, 7, 12, 7, 12, 16], 0.09),
  end: () => melody([7, 4, 0], 0.14),

  /**
   * @param {number} index A chain rises in pitch.
   * @param {{fired: {gem: string}[], forged: unknown[]}} step
   */
  step(index, { fired, forged }) {
    const note = SCALE[Math.min(index, SCALE.length - 1)];
    melody(forged.length ? [note, note + 7, note + 12] : [note, note + 7], 0.05);
    for (const play of new Set(fired.map(({ gem }) => POWERS[gem.slice(-1)]))) play();
  },
};
