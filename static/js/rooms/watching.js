// A room's own page and its screen. The first takes a player to their board when a round begins.

import { Line } from "../line.js";
import { isRunning, Room } from "./room.js";

const root = document.getElementById("room");
let isWanted = root.dataset.status === "countdown";

const room = new Room(root, {
  cellAt: (index) => root.querySelectorAll(".watched [data-state]")[index],
  // Someone who has come here from their board, or gone back, is left in peace.
  changed(state, before) {
    isWanted ||= state.play !== before.play;
    if (!isWanted || state.page !== "room" || !state.play || !isRunning(state)) return;
    isWanted = false;
    location.assign(state.play);
  },
});
room.listenOn(new Line(root.dataset.liveUrl, room));
