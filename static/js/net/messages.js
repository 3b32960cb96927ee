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
 * @property {"time" | "goal" | "moves" | "knockout" | "declared" | "resigned" | null} ending
 * @property {number | null} team
 * @property {number} total
 * @property {number} headStart
 * @property {number | null} rating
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
 * @typedef {object} DuelSide
 * @property {number} seatId
 * @property {number} seq
 * @property {number} score
 * @property {string[]} board
 * @property {Position[]} obstacles
 * @property {Position[]} threatened
 * @property {{amount: number, landsMs: number}[]} incoming
 * @property {number} heat
 * @property {number} shards
 * @property {number} readyMs
 * @property {number} cancelled
 */

/** @typedef {{events: number, nowMs: number, doublesMs: number, knockoutAt: number, sides: DuelSide[]}} Duel */
/** @typedef {{duel: Duel, play: Play | null}} DuelEvent */

/**
 * @typedef {object} You How a player stands, which every move also says.
 * @property {number} seq
 * @property {number} score
 * @property {string[] | null} board
 * @property {Position[] | null} [obstacles]
 * @property {number} doubledMoves
 * @property {Progress | null} progress
 * @property {[Position, Position] | null} hint
 * @property {number | null} possibleMatches
 */

/**
 * @typedef {object} Game
 * @property {string} id
 * @property {"quick_play" | "multiplayer" | "tournament"} gameType
 * @property {string} mode
 * @property {boolean} rated
 * @property {boolean} private
 * @property {number} round
 * @property {string | null} rematchId
 * @property {string | null} cancelledFor
 * @property {Team[]} teams
 * @property {boolean} teamsAreFixed
 * @property {SeatBoard[]} boards
 * @property {Duel | null} duel
 * @property {{seatId: number, endsAt: string, number: number, isExtraMove: boolean} | null} turn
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

/** @typedef {import("../board/view.js").Played & You & {legal: boolean, bonus: number, streak: number, duel: Duel | null}} Played */
/** @typedef {Played & {type: "move"}} Move */
/** @typedef {Played & {from: Position, to: Position, atMs: number}} Frame */

/** @typedef {{type: "error", code: string, message: string}} Refusal */
/** @typedef {{team: number, name: string, score: number}} Team */
/** @typedef {{seatId: number, seq: number, board: string[]}} SeatBoard */
/** @typedef {{type: "state" | "room" | "finished", game: Game, watchers?: number}} GameMessage */
/** @typedef {{type: "leaderboard"} & Pick<Game, "players" | "teams" | "boards" | "duel" | "version">} Scores */
/** @typedef {{type: "attack", duel: Duel}} Attack */
/** @typedef {Frame & {type: "play", seatId: number, before: string[]}} Play */
/** @typedef {{type: "boards", boards: SeatBoard[]} | {type: "watchers", watchers: number}} ForWatchers */
/** @typedef {Move | Refusal | GameMessage | Scores | Attack | Play | ForWatchers | import("../voice/call.js").Signal} Message */

export {};
