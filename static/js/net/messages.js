// The shapes that the server sends, as far as the page uses them. docs/api.md has them in full.

/**
 * @typedef {object} Player
 * @property {number | null} userId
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
 * @property {"time" | "declared" | "resigned" | null} ending
 */

/**
 * @typedef {object} You
 * @property {number} seq
 * @property {number} score
 * @property {string[] | null} board
 * @property {number} doubledMoves
 * @property {boolean} held
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {"quick_play" | "multiplayer"} gameType
 * @property {"waiting" | "active" | "paused" | "completed" | "cancelled"} status
 * @property {number} maxPlayers
 * @property {number} timeLimit
 * @property {number | null} hostId
 * @property {string | null} startsAt
 * @property {string | null} pausedAt
 * @property {string} serverTime
 * @property {number} version
 * @property {Player[]} players
 * @property {You | null} you
 */

/**
 * @typedef {object} Move
 * @property {"move"} type
 * @property {number} seq
 * @property {boolean} legal
 * @property {import("../board/view.js").Step[]} steps
 * @property {number} bonus
 * @property {number} score
 * @property {string[]} board
 * @property {boolean} reshuffled
 * @property {number} doubledMoves
 */

/** @typedef {{type: "error", code: string, message: string}} Refusal */
/** @typedef {{type: "state" | "room" | "finished", game: Game}} GameMessage */
/** @typedef {{type: "leaderboard", players: Player[], version: number}} Scores */
/** @typedef {Move | Refusal | GameMessage | Scores} Message */

export {};
