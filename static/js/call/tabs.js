// A browser's tabs agree on which of them goes to the board, so that only one does.

const DISCOVERY_MS = 80; // the wait for other tabs to show that they exist
const OBJECTION_MS = 600; // the further wait, if any do, for one of them to take the call
const STORAGE_KEY = "calls taken";
const MAX_STORED = 10;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The keys of calls that a tab has followed. They are stored, so that Back does not follow again.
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
  #hasOtherTabs = false;

  // `page` has isHandledHere(call), and is told of another tab's topics by joinedElsewhere(topics).
  constructor(page) {
    this.page = page;
    this.#channel.onmessage = ({ data }) => this.#receive(data);
  }

  announceTopics(topics) {
    this.#channel.postMessage({ topics });
  }

  noteTaken({ key }) {
    this.#taken.add(key);
    if (stored().includes(key)) return;
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify([...stored(), key].slice(-MAX_STORED)));
    } catch {}
  }

  // Whether this tab is the one to go.
  async claim({ key, topic, link }) {
    const isFree = () => !this.#taken.has(key) && !stored().includes(key);
    if (!isFree()) return false;
    this.#claimed.add(key);
    this.#channel.postMessage({ claim: { key, topic, link }, rank: this.#rank });
    await pause(DISCOVERY_MS);
    if (this.#hasOtherTabs) await pause(OBJECTION_MS);
    return isFree();
  }

  #receive({ topics, claim, rank, taken }) {
    this.#hasOtherTabs = true;
    if (taken) this.#taken.add(taken);
    if (topics) {
      this.#channel.postMessage({}); // lets the sender know that this tab exists
      this.page.joinedElsewhere(topics);
    }
    if (!claim) return;
    if (this.page.isHandledHere(claim)) this.#channel.postMessage({ taken: claim.key });
    else if (!this.#claimed.has(claim.key) || rank < this.#rank) this.#taken.add(claim.key);
  }
}
