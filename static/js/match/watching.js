import { find } from "../dom.js";
import { showBoards } from "./small-boards.js";

/** @import { GameSocket } from "../net/game-socket.js" */
/** @import { Mover } from "./mover.js" */
/** @import { MatchState } from "./state.js" */

const NO_EXTRAS = { seq: 0, doubledMoves: 0, progress: null, hint: null, possibleMatches: null };

/** A watcher's choice between one board, with its moves played out, and all of them. */
export class Watching {
  #toggle = find("#all-boards");

  /**
   * @param {MatchState} state
   * @param {GameSocket} socket
   * @param {Mover} mover
   * @param {() => void} onChoice
   */
  constructor(state, socket, mover, onChoice) {
    this.state = state;
    this.socket = socket;
    this.mover = mover;
    /** @param {number | null} seatId */
    const choose = (seatId) => {
      this.#follow(seatId);
      onChoice();
    };
    this.#toggle.addEventListener("click", () =>
      choose(state.chosenSeat === null ? state.shown.seatId : null),
    );
    document.addEventListener("click", ({ target }) => {
      const board = target instanceof Element ? target.closest("[data-follow]") : null;
      if (board) choose(Number(board.getAttribute("data-follow")));
    });
  }

  /** @param {number | null} seatId */
  #follow(seatId) {
    this.state.chosenSeat = seatId;
    if (seatId) this.socket.watch(seatId);
  }

  show() {
    const { state } = this;
    if (state.chosenSeat === undefined && state.boards.size) this.#follow(state.shown.seatId);
    const { shown, boards, phase, game, isSolo, isContest } = state;
    const isOn = boards.size > 0 && !state.isOver;
    find("#late").hidden = !isOn || !isContest;
    this.#toggle.hidden = !isOn || isSolo || game.mode === "turns";
    this.#toggle.ariaPressed = String(phase === "overview");
    if (phase === "overview") showBoards(find("#overview"), state);
    const board = phase === "paused" ? null : boards.get(shown.seatId)?.board;
    if (board !== undefined) this.mover.adopt({ ...NO_EXTRAS, score: shown.score, board });
  }
}
