// The effect of each power gem and each synergy, made of the shapes in effects.js.

/** @import { Position } from "./cells.js" */
/** @import { Effects, Placed } from "./effects.js" */
/** @typedef {(effects: Effects, origin: Placed, hit: Placed[]) => void} Show */

const MOST_BEAMS = 14;

/** @type {Show} */
function beams(effects, origin, hit) {
  effects.burst("flare", origin, 3, { duration: 450 });
  for (const target of hit.slice(0, MOST_BEAMS)) effects.beam(origin.at, target);
}

/**
 * @param {Effects} effects
 * @param {Position} at
 * @param {number[]} offsets
 */
function cross(effects, [row, column], offsets) {
  for (const offset of offsets) {
    effects.bolt([row + offset, column], true, 50 * Math.abs(offset));
    effects.bolt([row, column + offset], false, 50 * Math.abs(offset));
  }
}

/**
 * By a gem's last letter.
 * @type {Record<string, Show>}
 */
const POWERS = {
  h(effects, origin) {
    effects.bolt(origin.at, true);
    effects.burst("spark", origin, 2);
  },
  v(effects, origin) {
    effects.bolt(origin.at, false);
    effects.burst("spark", origin, 2);
  },
  b(effects, origin) {
    effects.burst("shock", origin, 4);
    effects.shake(4);
  },
  t(effects, origin) {
    effects.burst("dial", origin, 2.6, { turns: -1, duration: 450 });
  },
  x(effects, origin) {
    effects.burst("spark", { ...origin, gem: "Y" }, 3, { turns: 0.5, duration: 450 });
    effects.float("×2", [origin.at[0] - 1, origin.at[1]], 9);
  },
  "*": beams,
};

/**
 * By the server's name for it. The origin is the cell swapped to, with the gem that is not the
 * rainbow, and for a rainbow `hit` holds that colour's gems.
 * @type {Record<string, {cry: string, show: Show}>}
 */
const SYNERGIES = {
  "lightning+lightning": {
    cry: "Crossfire!",
    show(effects, origin) {
      cross(effects, origin.at, [0]);
      effects.burst("spark", origin, 5, { turns: 0.25, duration: 450 });
    },
  },
  "bomb+bomb": {
    cry: "Megablast!",
    show(effects, origin) {
      for (const ring of [0, 1, 2]) effects.burst("shock", origin, 7 - ring, { delay: 70 * ring });
      effects.shake(12);
    },
  },
  "bomb+lightning": {
    cry: "Thunderstorm!",
    show(effects, origin) {
      cross(effects, origin.at, [-1, 0, 1]);
      effects.burst("shock", origin, 4);
      effects.shake(8);
    },
  },
  "rainbow+gem": { cry: "Colour sweep!", show: beams },
  "rainbow+lightning": {
    cry: "Lightning web!",
    show(effects, origin, hit) {
      beams(effects, origin, hit);
      const lines = new Map(hit.map(({ at }) => [at[origin.gem[1] === "h" ? 0 : 1], at]));
      for (const [line, at] of lines) effects.bolt(at, origin.gem[1] === "h", 100 + 15 * line);
    },
  },
  "rainbow+bomb": {
    cry: "Carpet bomb!",
    show(effects, origin, hit) {
      beams(effects, origin, hit);
      hit.slice(0, MOST_BEAMS).forEach((target, index) => {
        effects.burst("shock", target, 3.5, { delay: 100 + 12 * index });
      });
      effects.shake(12);
    },
  },
  "rainbow+rainbow": {
    cry: "Supernova!",
    show(effects, { at }) {
      [..."RYGP"].forEach((gem, ring) => {
        effects.burst("shock", { at, gem }, 16, { duration: 450, delay: 50 * ring });
      });
      effects.burst("spark", { at, gem: "*" }, 9, { turns: 0.5, duration: 450 });
      effects.shake(16);
    },
  },
};

/**
 * @param {Effects} effects
 * @param {{name: string, from: Position, to: Position} | null} synergy
 * @param {Placed[]} fired
 * @param {Placed[]} cleared
 */
export function showPowers(effects, synergy, fired, cleared) {
  const swapped = synergy ? [synergy.from, synergy.to].map(String) : [];
  /** @param {Placed} placed */
  const isSwapped = (placed) => swapped.includes(String(placed.at));
  for (const each of fired)
    if (!isSwapped(each)) POWERS[each.gem.slice(-1)](effects, each, cleared);
  if (!synergy) return;
  const gem = cleared.filter(isSwapped).find((each) => each.gem !== "*")?.gem ?? "*";
  const alike = cleared.filter((each) => each.gem[0] === gem[0]);
  SYNERGIES[synergy.name].show(effects, { at: synergy.to, gem }, alike);
  effects.proclaim(SYNERGIES[synergy.name].cry);
}
