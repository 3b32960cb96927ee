// The shapes that the server sends, as far as the page uses them. docs/api.md has them in full.

/**
 * @typedef {object} Player
 * @property {number | null} userId
 * @property {number} seatId
 * @property {string | null} bot
 * @property {string} name
 * @property {string} avatarUrl
 * @property {number} score
 * @property {number} rank
 * @property {number} seq
 * @property {number} gemsMatched
 * @property {number} combosCreated
 * @property {number} powerUpsUsed
 * @property {number} perfectBonus
 * @property {string | null} endsAt
 * @property {"time" | "goal" | "moves" | "declared" | "resigned" | null} ending
 */

/** @typedef {import("../board/cells.js").Position} Position */

/**
 * @typedef {object} Fight
 * @property {number} phase
 * @property {number} movesToAttack
 * @property {number} attacks
 * @property {Position[]} locked
 * @property {string[]} shielded
 * @property {number} stolenSeconds
 */

/** @typedef {{tally: number, legalMoves: number, movesLeft: number | null, fight: Fight | null}} Progress */

/**
 * @typedef {object} Challenge
 * @property {{kind: string, target: number, text: string}} goal
 * @property {{mechanic: "lock" | "steal" | "shield", phases: number} | null} boss
 */

/**
 * @typedef {object} You How a player stands, which every move also says.
 * @property {number} seq
 * @property {number} score
 * @property {string[] | null} board
 * @property {number} doubledMoves
 * @property {Progress | null} progress
 * @property {[Position, Position] | null} hint
 * @property {number | null} possibleMatches
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {"quick_play" | "multiplayer"} gameType
 * @property {"waiting" | "active" | "paused" | "completed" | "cancelled"} status
 * @property {number} maxPlayers
 * @property {number | null} timeLimit
 * @property {boolean} hints
 * @property {Challenge | null} challenge
 * @property {number | null} hostId
 * @property {string | null} startsAt
 * @property {string | null} pausedAt
 * @property {string} serverTime
 * @property {number} version
 * @property {Player[]} players
 * @property {You | null} you
 */

/** @typedef {import("../board/view.js").Played & You & {legal: boolean, bonus: number, streak: number}} Played */
/** @typedef {Played & {type: "move"}} Move */
/** @typedef {Played & {from: Position, to: Position, atMs: number}} Frame */

/** @typedef {{type: "error", code: string, message: string}} Refusal */
/** @typedef {{type: "state" | "room" | "finished", game: Game}} GameMessage */
/** @typedef {{type: "leaderboard", players: Player[], version: number}} Scores */
/** @typedef {Move | Refusal | GameMessage | Scores} Message */

export {};
