// A room's own page and its big screen. When a round starts, call/main.js leads to the board.

import { byId } from "../elements.js";
import { socketFor } from "../socket.js";
import { Room } from "./room.js";

const root = byId("room");

const room = new Room(root, {
  cellAt: (index) => root.querySelectorAll(".watched [data-state]")[index],
  // The player may have joined on another device, or been let back, since this page was loaded.
  changed: ({ playing }) => playing === "1" && import("../call/main.js"),
});
room.listenOn(socketFor(root.dataset.liveUrl, room));

// Opening "Play too" focuses its field. The event does not bubble, so this listener captures it.
root.addEventListener("toggle", ({ target }) => target.querySelector("#nickname")?.focus(), true);
