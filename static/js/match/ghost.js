import { find, setText } from "../dom.js";
import { announce } from "./commentary.js";
import { number } from "./format.js";

/** @import { MatchState } from "./state.js" */
/** @typedef {{name: string, curve: [seconds: number, score: number][]}} Run */

/** The score to beat, as it stood after as many seconds as have been played now. */
export class Ghost {
  #pill = find("#ghost");
  #isAhead = false;
  #run;
  standing = "";

  /** @param {Run} run */
  constructor(run) {
    this.#run = run;
  }

  /** @param {MatchState} state */
  show({ msToStart, isOver, shown }) {
    const { name, curve } = this.#run;
    const played = isOver ? Infinity : -msToStart / 1000;
    const [, theirs] = curve.filter(([seconds]) => seconds <= played).at(-1) ?? [0, 0];
    const lead = shown.score - theirs;
    const gap = `${lead > 0 ? "+" : "−"}${number(Math.abs(lead))}`;
    setText(find("span", this.#pill), `${number(theirs)}${lead ? ` · you ${gap}` : ""}`);
    this.#pill.classList.toggle("warning", lead < 0);
    this.standing = `${name} had ${number(theirs)} points by now.`;
    if (lead > 0 === this.#isAhead || !lead) return;
    this.#isAhead = lead > 0;
    announce(this.#isAhead ? `You are ahead of ${name}.` : `${name} is ahead.`);
  }
}
