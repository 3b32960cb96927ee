// A page's one socket for rooms: chat, and word that something has changed.

import { SteadySocket } from "./steady-socket.js";

/** @typedef {(message: {type: string, room: string} & Record<string, any>) => void} Follower */

const PING_AFTER_MS = 20000;
const DEAD_AFTER_MS = 90000;

/** @type {Map<string, Set<Follower>>} */
const followers = new Map();
let pingedAt = 0;

const socket = new SteadySocket("/ws/live", DEAD_AFTER_MS, {
  onMessage(message) {
    for (const follower of followers.get(message.room) ?? []) follower(message);
  },
  onConnection(isUp) {
    for (const room of isUp ? followers.keys() : []) socket.send({ type: "follow", room });
  },
  onCheck(silence) {
    if (Math.min(silence, Date.now() - pingedAt) < PING_AFTER_MS) return;
    pingedAt = Date.now();
    socket.send({ type: "ping" });
  },
});

/**
 * Each connection begins with a `following`, which is the time to ask for what may have been missed.
 * @param {string} room
 * @param {Follower} follower
 * @returns {() => void} Stops following.
 */
export function follow(room, follower) {
  const others = followers.get(room) ?? new Set();
  followers.set(room, others.add(follower));
  socket.open();
  socket.send({ type: "follow", room });
  return () => others.delete(follower);
}
