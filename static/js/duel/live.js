import { describe } from "../board/cells.js";
import { sound } from "../board/sound.js";
import { find } from "../dom.js";
import { announce } from "../match/commentary.js";
import { Stage } from "./stage.js";

/** @import { Position } from "../board/cells.js" */
/** @import { BoardView } from "../board/view.js" */
/** @import { MatchState } from "../match/state.js" */
/** @import { Duel } from "../net/messages.js" */

const KNOCKOUT_SHOWN_MS = 1600;

/** The duel on a game's page, for a player or a watcher. */
export class LiveDuel {
  #showsKnockoutUntil = 0;

  /** @param {BoardView} view */
  constructor(view) {
    this.stage = Stage.around(view);
    this.stage.say = announce;
    this.own = this.stage.lanes[0];
  }

  /** The result waits for it. */
  get isBusy() {
    return performance.now() < this.#showsKnockoutUntil;
  }

  /** @param {MatchState} state */
  seat({ me, players }) {
    const rank = (/** @type {{seatId: number}} */ each) => (each === me ? 0 : each.seatId);
    const seated = [...players].sort((a, b) => rank(a) - rank(b));
    this.stage.lanes.forEach((lane, index) => {
      const player = seated[index];
      lane.seat(player?.seatId ?? 0, me && player === me ? "You" : (player?.name ?? "Nobody yet"));
    });
    this.stage.isPlayed = this.own.isDriven = Boolean(me);
  }

  /** @param {Duel | null} duel */
  show(duel) {
    if (!duel) return;
    const isNews = this.stage.duel && duel.events > this.stage.duel.events;
    if (isNews && duel.sides.some(({ obstacles }) => obstacles.length >= duel.knockoutAt)) {
      this.#showsKnockoutUntil = performance.now() + KNOCKOUT_SHOWN_MS;
    }
    this.stage.show(duel);
  }

  /** @param {MatchState} state */
  showPressure({ game, msLeft }) {
    const [pill, { duel }] = [find("#pressure"), this.stage];
    const isRunning = duel && game.status === "active" && msLeft > 0;
    if (!(pill.hidden && isRunning && 1000 * (game.timeLimit ?? 0) - msLeft >= duel.doublesMs))
      return;
    pill.hidden = false;
    this.own.view.effects.float("Double ice!", [2, 3.5], 11, 1400);
    sound.attack();
    announce("Attacks are doubled from now on.");
  }

  /**
   * @param {Position} from
   * @param {Position} to
   */
  refuses(from, to) {
    if (!this.own.holds([from, to])) return false;
    sound.refuse();
    announce(`Ice holds ${describe(from)} or ${describe(to)}.`);
    return true;
  }
}
