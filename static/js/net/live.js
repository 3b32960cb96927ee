// A page's one socket for rooms and live regions.

import { SteadySocket } from "./steady-socket.js";

/** @typedef {(message: {type: string} & Record<string, any>) => void} Follower */

const PING_AFTER_MS = 20000;
const DEAD_AFTER_MS = 90000;

/** @type {Map<string, {request: object, followers: Set<Follower>}>} */
const wanted = new Map();
let pingedAt = 0;

const socket = new SteadySocket("/ws/live", DEAD_AFTER_MS, {
  onMessage(message) {
    const followers = wanted.get(message.region ?? message.room)?.followers;
    for (const follower of followers ?? []) follower(message);
  },
  onConnection(isUp) {
    for (const { request } of isUp ? wanted.values() : []) socket.send(request);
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
  return ask(room, { type: "follow", room }, follower);
}

/**
 * @param {string} region
 * @param {Follower} follower
 * @returns {() => void} Stops showing it.
 */
export function show(region, follower) {
  return ask(region, { type: "show", region }, follower);
}

/**
 * @param {string} key
 * @param {object} request
 * @param {Follower} follower
 */
function ask(key, request, follower) {
  const followers = wanted.get(key)?.followers ?? new Set();
  wanted.set(key, { request, followers: followers.add(follower) });
  socket.open();
  socket.send(request);
  return () => followers.delete(follower);
}
