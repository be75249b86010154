// A browser's tabs agree on which of them goes to the board, so that only one does.

const GREETING_MS = 80; // in which other tabs make themselves known
const OBJECTION_MS = 600;
const STORAGE_KEY = "calls taken";
const MOST_STORED = 10;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// It outlasts the page, so that the Back button does not lead to the board again.
function stored() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    return [];
  }
}

export class Tabs {
  #channel = new BroadcastChannel("calls"); // site.js wakes a tab at any message on it
  #rank = Math.random(); // of two tabs that claim a call at once, the lower goes
  #claimed = new Set();
  #taken = new Set();
  #areOthers = false;

  // `page` has isSeenTo(call), and is told of another tab's topics by joinedElsewhere(topics).
  constructor(page) {
    this.page = page;
    this.#channel.onmessage = ({ data }) => this.#hear(data);
  }

  tellOfJoining(topics) {
    this.#channel.postMessage({ topics });
  }

  noteTaken({ key }) {
    this.#taken.add(key);
    if (stored().includes(key)) return;
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify([...stored(), key].slice(-MOST_STORED)));
    } catch {}
  }

  // Whether this tab is the one to go.
  async claim({ key, topic, link }) {
    const isFree = () => !this.#taken.has(key) && !stored().includes(key);
    if (!isFree()) return false;
    this.#claimed.add(key);
    this.#channel.postMessage({ claim: { key, topic, link }, rank: this.#rank });
    await pause(GREETING_MS);
    if (this.#areOthers) await pause(OBJECTION_MS);
    return isFree();
  }

  #hear({ topics, claim, rank, taken }) {
    this.#areOthers = true;
    if (taken) this.#taken.add(taken);
    if (topics) {
      this.#channel.postMessage({}); // only to be known
      this.page.joinedElsewhere(topics);
    }
    if (!claim) return;
    if (this.page.isSeenTo(claim)) this.#channel.postMessage({ taken: claim.key });
    else if (!this.#claimed.has(claim.key) || rank < this.#rank) this.#taken.add(claim.key);
  }
}
