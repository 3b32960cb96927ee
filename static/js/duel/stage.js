import { Motion } from "../board/motion.js";
import { sound } from "../board/sound.js";
import { BoardView } from "../board/view.js";
import { find } from "../dom.js";
import { Lane } from "./lane.js";

/** @import { Duel, DuelEvent, DuelSide, Play } from "../net/messages.js" */

/**
 * A duel's two boards, and the attacks between them. What it animates is the difference between
 * one state and the next, so a lost or repeated message never leaves it wrong.
 */
export class Stage {
  /** @type {Duel | null} */
  duel = null;
  /** Whether the first lane is the viewer's own. */
  isPlayed = false;
  /** A lesson's attacks wait. */
  hasFuses = true;
  /** @type {(text: string) => void} */
  say = () => {};

  /** @param {Lane[]} lanes */
  constructor(lanes) {
    this.lanes = lanes;
  }

  /**
   * For a page with `#board` in the middle and `#rival` beside it.
   * @param {BoardView} view
   * @param {Motion} [shared] One pace for everything.
   */
  static around(view, shared) {
    const rival = new BoardView(find("#rival .board"), shared);
    const motion = shared ?? new Motion();
    rival.isSilent = true;
    return new Stage([
      new Lane(view, find(".match-centre"), motion),
      new Lane(rival, find("#rival"), motion),
    ]);
  }

  get settled() {
    return Promise.all(this.lanes.map((lane) => lane.played));
  }

  /** In words, for a screen reader. */
  get standing() {
    const parts = this.lanes.map(({ name, side }) =>
      side ? `${name}: ${side.obstacles.length} ice, ${side.threatened.length} coming.` : "",
    );
    return parts.join(" ");
  }

  /** @param {Play} play */
  witness(play) {
    this.lanes.find((lane) => lane.seatId === play.seatId)?.witness(play);
  }

  /** @param {DuelEvent} event */
  perform({ play, duel }) {
    if (play) this.witness(play);
    this.show(duel);
  }

  /**
   * Jumps to a state, which may be an earlier one.
   * @param {Duel} duel
   */
  reset(duel) {
    this.duel = null;
    this.show(duel);
  }

  /** @param {Duel} duel */
  show(duel) {
    const isStill = !this.duel;
    if (this.duel && duel.events <= this.duel.events) return;
    this.duel = duel;
    for (const lane of this.lanes) {
      const [before, side] = [lane.side, duel.sides.find(({ seatId }) => seatId === lane.seatId)];
      if (side) lane.show(side, duel.knockoutAt, isStill);
      if (side && before && !isStill) this.#showChanges(lane, before, side, duel);
    }
  }

  /**
   * @param {Lane} lane
   * @param {DuelSide} before
   * @param {DuelSide} side
   * @param {Duel} duel
   */
  #showChanges(lane, before, side, { nowMs, knockoutAt }) {
    const landed = before.incoming.filter(({ landsMs }) => landsMs <= nowMs && !has(side, landsMs));
    if (side.readyMs > Math.max(before.readyMs, nowMs)) lane.windUp(side.readyMs - nowMs);
    if (side.cancelled > before.cancelled) this.#cancel(lane, side.cancelled - before.cancelled);
    for (const { amount, landsMs } of side.incoming) {
      if (has(before, landsMs)) continue;
      this.#launch(lane, amount, landsMs);
      if (this.hasFuses) lane.tray.burnFuse(landsMs, Math.max(landsMs - nowMs, 0));
    }
    for (const { amount } of landed) this.#land(lane, amount, side.obstacles.length);
    if (side.obstacles.length >= knockoutAt) this.#knockOut(lane);
  }

  /** @param {Lane} lane */
  #isOwn(lane) {
    return this.isPlayed && lane === this.lanes[0];
  }

  /**
   * @param {Lane} target
   * @param {number} amount
   * @param {number} landsMs
   */
  #launch(target, amount, landsMs) {
    const sender = this.lanes[target === this.lanes[0] ? 1 : 0];
    target.tray.launch(landsMs, sender.board);
    (this.#isOwn(target) ? sound.warn : sound.launch)(amount);
    if (this.isPlayed) this.say(`${amount} ice ${this.#isOwn(target) ? "coming" : "sent"}.`);
  }

  /**
   * @param {Lane} lane
   * @param {number} amount
   */
  #cancel(lane, amount) {
    lane.tray.answer(amount);
    lane.view.effects.float(`Cancelled ${amount}`, [1, 3.5], 7);
    sound.block();
    if (this.#isOwn(lane)) this.say(`${amount} cancelled.`);
  }

  /**
   * @param {Lane} lane
   * @param {number} amount
   * @param {number} total
   */
  #land(lane, amount, total) {
    lane.tray.dive(amount);
    lane.view.effects.shake(Math.min(2 + amount, 12));
    (lane.view.isSilent ? sound.shatter : sound.freeze)();
    if (this.#isOwn(lane)) this.say(`${amount} landed. You have ${total} ice.`);
    else if (!this.isPlayed) this.say(`${lane.name} has ${total} ice.`);
  }

  /** @param {Lane} lane */
  #knockOut({ view, name }) {
    view.effects.float("Knockout!", [2, 3.5], 14, 1400);
    view.effects.burst("shock", { at: [4, 3.5], gem: "B" }, 14, { duration: 700 });
    sound.knockout();
    this.say(`Knockout: ${name}.`);
  }
}

/**
 * @param {DuelSide} side
 * @param {number} landsMs
 */
function has({ incoming }, landsMs) {
  return incoming.some((attack) => attack.landsMs === landsMs);
}
