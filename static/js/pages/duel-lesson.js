// Plays the scripted duel, and stops before each of the learner's swaps until they make it.

import { describe } from "../board/cells.js";
import { BoardInput } from "../board/input.js";
import { sound } from "../board/sound.js";
import { BoardView } from "../board/view.js";
import { find, setText, startData } from "../dom.js";
import { Stage } from "../duel/stage.js";
import { announce } from "../match/commentary.js";

/** @import { Position } from "../board/cells.js" */
/** @import { DuelEvent, Play } from "../net/messages.js" */

const LOOK_MS = 1200;

/** @type {{events: DuelEvent[], tips: string[]}} */
const { events, tips } = startData();
const view = new BoardView(find("#board"));
const stage = Stage.around(view);
const [own, rival] = stage.lanes;
/** @type {(swap: Position[]) => void} */
let onSwap = () => {};
const input = new BoardInput(view, (from, to) => onSwap([from, to]));

Object.assign(stage, { isPlayed: true, hasFuses: false, say: announce });
own.seat(events[0].duel.sides[0].seatId, "You");
rival.seat(events[0].duel.sides[1].seatId, "Sparring bot");
input.takeLooseKeys();
stage.show(events[0].duel);
for (const event of events.slice(1)) {
  if (event.play?.seatId === own.seatId) await askFor(event.play);
  stage.perform(event);
  await Promise.all([stage.settled, view.motion.pause(LOOK_MS)]);
}
find("#ending").hidden = false;
find("#ending button").focus();
view.grid.inert = true;
sound.win();

/** @param {Play} play */
async function askFor({ seq, from, to }) {
  const wanted = [from, to].map(String);
  setText(find("#step"), `Step ${seq} of ${tips.length}`);
  setText(find("#tip"), tips[seq - 1]);
  announce(`Swap ${describe(from)} with ${describe(to)}.`);
  view.mark("hinted", [from, to]);
  await new Promise((done) => {
    onSwap = (swap) => {
      if (swap.every((at) => wanted.includes(String(at)))) return done(null);
      if (!own.holds(swap)) view.effects.proclaim("Swap the marked gems");
      announce(`Not that one. Swap ${describe(from)} with ${describe(to)}.`);
      sound.refuse();
    };
  });
  onSwap = () => {};
  view.mark("hinted", []);
}
