import { find, setText } from "../dom.js";
import { minutesAndSeconds, number } from "../match/format.js";

/** @import { BoardView } from "../board/view.js" */
/** @import { Frame, Progress } from "../net/messages.js" */
/** @typedef {{board: string[], progress: Progress | null, frames: Frame[]}} Recording */

/** A player may have thought for minutes, which nobody wants to watch. */
const LONGEST_GAP_MS = 1500;
const SHORTEST_GAP_MS = 150;
const SEEKING_SPEED = 50;

/** Plays a recording on the board, and seeks in it. */
export class Reel {
  /** How many swaps have been played. */
  position = 0;
  isPlaying = false;
  speed = 1;
  #work = Promise.resolve();
  #turn = 0;

  /**
   * @param {BoardView} view
   * @param {Recording} recording
   * @param {boolean} isTimed
   */
  constructor(view, recording, isTimed) {
    this.view = view;
    this.recording = recording;
    this.isTimed = isTimed;
  }

  /**
   * Rushes whatever is playing to its end, and then does the next thing, unless that has been
   * overtaken too. Only one thing moves the board at a time.
   * @param {(isCurrent: () => boolean) => void | Promise<void>} next
   */
  interrupt(next) {
    const turn = ++this.#turn;
    const isCurrent = () => turn === this.#turn;
    this.#setPlaying(false);
    this.view.motion.speed = SEEKING_SPEED;
    this.#work = this.#work.then(() => {
      if (!isCurrent()) return;
      this.view.motion.speed = this.speed;
      return next(isCurrent);
    });
    return this.#work;
  }

  /** @param {number} position */
  seek(position) {
    this.position = Math.min(Math.max(position, 0), this.recording.frames.length);
    this.showControls();
    return this.interrupt(() => this.showBoard());
  }

  step() {
    return this.interrupt((isCurrent) => this.advance(isCurrent));
  }

  play() {
    const { frames } = this.recording;
    if (this.position === frames.length) this.position = 0;
    this.interrupt(async (isCurrent) => {
      while (isCurrent() && this.position < frames.length) {
        const began = performance.now();
        await this.advance(isCurrent);
        const [last, next] = [frames[this.position - 1], frames[this.position]];
        if (!(isCurrent() && next)) break;
        const gap = next.atMs - last.atMs - (performance.now() - began) * this.speed;
        await this.view.motion.pause(Math.min(Math.max(gap, SHORTEST_GAP_MS), LONGEST_GAP_MS));
      }
      if (isCurrent()) this.#setPlaying(false);
    });
    this.#setPlaying(true);
  }

  /** @param {() => boolean} [_isCurrent] False once something else has been asked for. */
  async advance(_isCurrent) {
    const frame = this.recording.frames[this.position];
    this.showBoard();
    if (!frame) return;
    this.position++;
    this.showControls();
    await this.view.swap(frame.from, frame.to);
    await this.view.resolve(frame.from, frame.to, frame);
    this.showBoard();
  }

  showBoard() {
    const frame = this.recording.frames[this.position - 1];
    const { board, progress } = frame ?? this.recording;
    this.view.show(board, progress?.fight);
    setText(find("#score"), number(frame?.score ?? 0));
  }

  showControls() {
    const { frames } = this.recording;
    const time = minutesAndSeconds(frames[this.position - 1]?.atMs ?? 0);
    const scrubber = /** @type {HTMLInputElement} */ (find("#scrubber"));
    scrubber.value = String(this.position);
    setText(
      find("#position"),
      `${this.position}/${frames.length}${this.isTimed ? ` · ${time}` : ""}`,
    );
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    find("#toggle").ariaPressed = String(isPlaying);
  }
}
