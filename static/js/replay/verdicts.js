// The coach's words. A game is judged by its solution, or else its goal, or else by points.

import { number } from "../match/format.js";

/** @import { Position } from "../board/cells.js" */
/** @import { Played } from "../net/messages.js" */
/** @typedef {{swap: [Position, Position], gain: number}} Option */
/** @typedef {{move: Played, points: number, gain: number, isBest: boolean}} Try */
/**
 * @typedef {object} Moment
 * @property {number} seq
 * @property {object | null} progress Only a game with a goal has one.
 * @property {object | null} obstacles Only a duel has them.
 * @property {Option} played
 * @property {Option} best
 * @property {boolean} isBest
 * @property {boolean} bySolution
 */

/**
 * @param {number} gain
 * @param {Moment} moment
 */
function worth(gain, { progress, obstacles }) {
  if (obstacles) return `${number(gain)} ice`;
  return `${number(gain)} ${progress ? "towards the goal" : "points"}`;
}

/** @param {Moment} moment */
export function headline({ isBest, bySolution, best, played }) {
  if (isBest) return "well found";
  return bySolution ? "off the solution" : `${number(best.gain - played.gain)} missed`;
}

/** @param {Moment} moment */
export function account(moment) {
  const { isBest, bySolution, best, played } = moment;
  if (bySolution)
    return isBest ? "It is part of a shortest solution." : "The solution has another swap here.";
  if (!best.gain)
    return `No swap in sight ${moment.obstacles ? "moved any ice" : "added to the goal"}.`;
  const made = isBest ? "it" : number(played.gain);
  return `There was a swap worth ${worth(best.gain, moment)}, and the move made ${made}.`;
}

/** @param {Moment} moment */
export function task(moment) {
  if (moment.bySolution) return "Find the solution's swap.";
  return `Find a swap that is worth ${worth(moment.best.gain, moment)}.`;
}

/**
 * @param {Try} tried
 * @param {Moment} moment
 */
export function verdict({ points, gain, isBest }, moment) {
  if (!points) return "That makes no match. Try another.";
  if (moment.bySolution)
    return isBest ? "That is it." : "That is not the solution's swap. Try another.";
  if (isBest) return `That is it: ${worth(gain, moment)}, the best there was.`;
  const better = gain > moment.played.gain ? ", better than in the game" : "";
  return `${worth(gain, moment)}${better}. There is a swap worth ${number(moment.best.gain)}.`;
}
