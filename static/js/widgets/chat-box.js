import { create, find } from "../dom.js";
import { call } from "../net/api.js";
import { follow } from "../net/live.js";
import { showToast } from "./toast-stack.js";

/**
 * @typedef {object} Said
 * @property {number} id
 * @property {number} userId
 * @property {string} name
 * @property {string} avatarUrl
 * @property {string} text
 * @property {boolean} isReaction
 */

const MESSAGES_KEPT = 100;
const AUDIENCE = "chat-audience";
const NEAR_THE_END_PX = 60;

/** A room's chat, and with `addTeam` a team's in the same list. It fires `said` for each new line. */
export class ChatBox extends HTMLElement {
  /** @type {Record<string, string>} */
  #rooms = { all: this.getAttribute("room") ?? "" };
  #list = find(".messages", this);
  #menu = find(".menu", this);
  /** @type {Set<number>} */
  #muted = new Set();
  /** @type {Said | null} */
  #chosen = null;

  connectedCallback() {
    this.#listen(this.#rooms.all);
    const { member } = document.body.dataset;
    if (member)
      follow(`user.${member}`, (news) => news.type === "muted" && this.#mute(news.userId));
    this.addEventListener("submit", (event) => this.#submit(event));
    this.addEventListener("click", ({ target }) => {
      const button = target instanceof Element ? target.closest("button") : null;
      if (button?.hasAttribute("data-reaction")) this.#say(button.textContent ?? "");
      if (button?.dataset.deed) this.#deal(button.dataset.deed);
    });
  }

  /** @param {string} room */
  addTeam(room) {
    if (this.#rooms.team) return;
    this.#rooms.team = room;
    const choices = find(".segments", this);
    choices.hidden = false;
    // It outlasts a reload and a rematch, or a line meant for the team would go to the rivals.
    choices.addEventListener("change", ({ target }) => {
      if (target instanceof HTMLInputElement) sessionStorage.setItem(AUDIENCE, target.value);
    });
    if (sessionStorage.getItem(AUDIENCE) === "team") find("[value=team]", choices).click();
    this.#listen(room);
  }

  scrollToEnd() {
    this.#list.scrollTop = this.#list.scrollHeight;
  }

  /** @param {string} room */
  #listen(room) {
    follow(room, (message) => {
      if (message.type === "following") this.#load(room);
      if (message.type === "unsaid")
        this.#list.querySelector(`[data-id="${message.id}"]`)?.remove();
      if (message.type === "chat") this.#hear(message.chat, room);
    });
  }

  /** @param {string} room */
  async #load(room) {
    const chat = await call(`chat/${room}`);
    for (const userId of chat?.mutedIds ?? []) this.#mute(userId);
    for (const said of chat?.messages ?? []) this.#show(said, room);
  }

  /**
   * @param {Said} said
   * @param {string} room
   */
  #hear(said, room) {
    if (this.#show(said, room)) this.dispatchEvent(new CustomEvent("said", { detail: said }));
  }

  /**
   * @param {Said} said
   * @param {string} room
   */
  #show(said, room) {
    const list = this.#list;
    if (this.#muted.has(said.userId) || list.querySelector(`[data-id="${said.id}"]`)) return false;
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_THE_END_PX;
    const later = [...list.children].find((line) => Number(line.getAttribute("data-id")) > said.id);
    list.insertBefore(this.#draw(said, room), later ?? null);
    if (list.children.length > MESSAGES_KEPT) list.firstElementChild?.remove();
    if (isAtEnd) this.scrollToEnd();
    return true;
  }

  /**
   * @param {Said} said
   * @param {string} room
   */
  #draw(said, room) {
    const isOwn = String(said.userId) === this.dataset.user;
    const line = create("div", { "data-id": String(said.id), "data-author": String(said.userId) });
    line.append(create("img", { class: "avatar", src: said.avatarUrl, alt: "" }));
    const [bubble, author] = [line.appendChild(create("p")), create(isOwn ? "b" : "button")];
    author.textContent = `${isOwn ? "You" : said.name}${room === this.#rooms.team ? " (team)" : ""}`;
    if (!isOwn) author.addEventListener("click", () => this.#offerMenu(said, author));
    bubble.append(author, " ");
    bubble.appendChild(create("bdi")).textContent = said.text;
    return line;
  }

  /**
   * @param {Said} said
   * @param {HTMLElement} source
   */
  #offerMenu(said, source) {
    this.#chosen = said;
    find("a", this.#menu).setAttribute("href", `/neo-crush/players/${said.userId}`);
    /** @type {any} */ (this.#menu).showPopover({ source });
  }

  /** @param {string} deed */
  async #deal(deed) {
    this.#menu.hidePopover();
    if (!this.#chosen) return;
    const { id, userId, name } = this.#chosen;
    if (deed === "report") {
      const isFiled = await call(`messages/${id}/report`, { method: "POST" });
      if (isFiled) showToast("Thank you. Staff will look at it.");
    } else if (await call(`players/${userId}/${deed}`, { method: "PUT" })) {
      this.#mute(userId);
      showToast(`${name} is ${deed === "mute" ? "muted" : "blocked"}. Their page can undo that.`);
    }
  }

  /** @param {number} userId */
  #mute(userId) {
    this.#muted.add(userId);
    for (const line of this.#list.querySelectorAll(`[data-author="${userId}"]`)) line.remove();
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    const field = /** @type {HTMLInputElement} */ (find("[name=text]", this));
    const text = field.value;
    field.value = "";
    // A refused message goes back into the field.
    if (text.trim() && !(await this.#say(text))) field.value ||= text;
  }

  /** @param {string} text */
  async #say(text) {
    const room = this.#rooms[find("[name=to]:checked", this).getAttribute("value") ?? ""];
    const said = await call(`chat/${room}`, { method: "POST", body: { text } });
    if (said) this.#hear(said, room);
    this.scrollToEnd();
    return Boolean(said);
  }
}

customElements.define("chat-box", ChatBox);
