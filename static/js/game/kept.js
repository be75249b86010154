// Waiting moves are kept in the browser, so that they outlive a reload or a closed tab.
// Each tab has its own entry. They keep their numbers, so it is harmless if two pages send them.

const PREFIX = "moves:";
const LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;

export class KeptMoves {
  #tabs = new Set(); // those whose entries this page looks after

  constructor(game) {
    this.game = game;
  }

  get prefix() {
    return `${PREFIX}${this.game.dataset.game}:`;
  }

  // Storage can be turned off or full. The moves then last only as long as the page.
  read() {
    const entries = [];
    try {
      for (const key of Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) {
        const moves = JSON.parse(localStorage[key]);
        if (Date.now() - moves.at(-1).at > LIFETIME_MS) localStorage.removeItem(key);
        else if (key.startsWith(this.prefix)) entries.push(moves);
      }
    } catch {}
    for (const [{ tab }] of entries) this.#tabs.add(tab);
    return entries.sort(([a], [b]) => a.at - b.at).flat();
  }

  write(moves) {
    for (const { tab } of moves) this.#tabs.add(tab);
    try {
      for (const tab of this.#tabs) {
        const own = moves.filter((move) => move.tab === tab);
        if (own.length) localStorage.setItem(this.prefix + tab, JSON.stringify(own));
        else if (this.#tabs.delete(tab)) localStorage.removeItem(this.prefix + tab);
      }
    } catch {}
  }
}
