// When something that the player has joined starts, the server "calls" them to their board. This
// shows the call as a banner, and goes to the board if the player is not busy on this page.
// Only a player who has joined something loads this.

import { byId } from "../elements.js";
import { remember } from "../storage.js";
import { showCall } from "./banner.js";
import { Listener } from "./listener.js";
import { handlesTopic, isAt, isNavigating, mustStay } from "./page.js";
import { Tabs } from "./tabs.js";

const NAVIGATION_CHECK_MS = 1000;

const [navigation] = performance.getEntriesByType("navigation");
const decided = new Set(); // the keys of calls for which this page has chosen to go or stay
let arrival = navigation?.type ?? "navigate"; // how the page was reached; null after a message
let topics = [];
let calls = [];

const isHandledHere = (call) => isAt(call.link) || handlesTopic(call.topic);

const listener = new Listener(hear);
const tabs = new Tabs({
  isHandledHere,
  joinedElsewhere: (theirs) => theirs.every((each) => topics.includes(each)) || listener.ask(),
});

function callIn(element, heardAt) {
  const { key, topic, startsIn } = element.dataset;
  const link = element.querySelector("a").getAttribute("href");
  return { element, key, topic, link, startsAt: heardAt + Number(startsIn) };
}

function hear(message, heardAt = performance.now()) {
  const before = topics;
  topics = message.dataset.topics.split(" ").filter(Boolean);
  calls = [...message.children].map((element) => callIn(element, heardAt));
  // Whoever opens a page after the start, or goes back to one, wants that page.
  for (const { key, startsAt } of arrival ? calls : []) {
    if (startsAt <= heardAt || arrival === "back_forward") decided.add(key);
  }
  arrival = null;
  if (topics.some((each) => !before.includes(each))) tabs.announceTopics(topics);
  remember("joined", topics.length > 0);
  for (const call of calls.filter(isHandledHere)) tabs.noteTaken(call);
  showCall(
    calls.filter((call) => !isHandledHere(call)),
    message.dataset.styles,
  );
  decide();
}

// The socket has the cookies that it opened with, and another tab may have signed out since.
async function isStillMine({ key }) {
  const reply = await fetch("/call/").catch(() => {});
  return Boolean(reply?.ok) && (await reply.text()).includes(key);
}

// Decides once for each call, so that the page never leaves later, as when a field is emptied.
async function decide() {
  const call = calls.find(({ key }) => !decided.has(key));
  if (!call || document.hidden) return;
  if (isNavigating()) return setTimeout(decide, NAVIGATION_CHECK_MS);
  for (const { key } of calls) decided.add(key);
  const mayLeave = () => calls.some(({ key }) => key === call.key) && !mustStay();
  if (isHandledHere(call) || !mayLeave() || !(await tabs.claim(call))) return;
  if (!(await isStillMine(call)) || !mayLeave() || isNavigating()) return;
  tabs.noteTaken(call);
  location.assign(call.link);
}

document.addEventListener("visibilitychange", decide);
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) arrival = "back_forward";
});
listener.ask();
const atLoad = byId("call-message")?.content.firstElementChild;
if (atLoad) hear(atLoad, navigation?.responseStart);
