import { ARROWS, cellUnder, indexOf, isOnBoard, moved, positionOf, SIZE } from "../board/cells.js";
import { BoardView } from "../board/view.js";
import { find } from "../dom.js";
import { call } from "../net/api.js";

// The form's text field holds the board. This paints into it, and the server judges the result.

const GEM = /^(\*|[ROYGBPK][bhvtx]?)$/;

const text = /** @type {HTMLTextAreaElement} */ (find("[name=board]"));
const view = new BoardView(find("#board"));
/** The cell that a drag painted last, so that a power is not put on and off again. */
let lastPainted = -1;

find("#as-text").toggleAttribute("open", !readGems().every(Boolean));
for (const [index, cell] of view.cells.entries()) cell.tabIndex = index ? -1 : 0;
draw();

text.addEventListener("input", draw);
find("#deal").addEventListener("click", async () => {
  const dealt = await call("boards/random");
  if (dealt) write(dealt.board.join(" ").split(" "));
});
view.grid.addEventListener("pointerdown", (event) => {
  lastPainted = -1;
  drag(event);
});
view.grid.addEventListener("pointermove", drag);
view.grid.addEventListener("keydown", (event) => {
  const index = view.cells.indexOf(/** @type {HTMLElement} */ (event.target));
  const direction = ARROWS.get(event.key);
  if (direction) moveFocus(index, moved(positionOf(index), direction));
  else if (event.key === " " || event.key === "Enter") paint(index);
  else return;
  event.preventDefault();
});

/** Whatever in the text is no gem shows as a gap. */
function readGems() {
  const rows = text.value.split("\n").filter((row) => row.trim());
  return view.cells.map((_, index) => {
    const [row, column] = positionOf(index);
    return rows[row]?.trim().split(/\s+/)[column]?.match(GEM)?.[0] ?? "";
  });
}

/** @param {string[]} gems */
function rowsOf(gems) {
  return Array.from({ length: SIZE }, (_, row) =>
    gems.slice(row * SIZE, (row + 1) * SIZE).join(" "),
  );
}

function draw() {
  view.show(rowsOf(readGems()));
}

/** @param {string[]} gems */
function write(gems) {
  text.value = rowsOf(gems.map((gem) => gem || "?")).join("\n");
  draw();
}

/** @param {PointerEvent} event */
function drag(event) {
  const cell = cellUnder(event, view.grid);
  if (event.buttons !== 1 || !isOnBoard(cell) || indexOf(cell) === lastPainted) return;
  lastPainted = indexOf(cell);
  paint(lastPainted);
}

/**
 * A colour replaces the gem. A power is put on it, or taken off again.
 * @param {number} index
 */
function paint(index) {
  const [gems, brush] = [readGems(), find("[name=brush]:checked").getAttribute("value") ?? ""];
  const [colour, power] = gems[index];
  if (GEM.test(brush)) gems[index] = brush;
  else if (colour && colour !== "*") gems[index] = colour + (power === brush ? "" : brush);
  write(gems);
}

/**
 * @param {number} from
 * @param {import("../board/cells.js").Position} to
 */
function moveFocus(from, to) {
  if (!isOnBoard(to)) return;
  view.cells[from].tabIndex = -1;
  view.cells[indexOf(to)].tabIndex = 0;
  view.cells[indexOf(to)].focus();
}
