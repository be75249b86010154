// Waiting moves are kept in the browser, so that they outlive a reload or a closed tab.
// Each tab has its own entry. They keep their numbers, so it is harmless if two pages send them.

const PREFIX = "moves:";
const LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;

export class KeptMoves {
  #keys = new Set(); // of the entries that this page looks after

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
    for (const [{ tab }] of entries) this.#keys.add(this.prefix + tab);
    const moves = entries.sort(([a], [b]) => a.at - b.at).flat();
    const next = moves.findIndex((move) => move.isNextGame);
    return next >= 0 && this.#wasPlayedOn(moves[next].version + next)
      ? moves.slice(0, next)
      : moves;
  }

  // Whoever has played on in a game since asking for the next one no longer wants to give it up.
  #wasPlayedOn(latestVersion) {
    const { status, version } = this.game.dataset;
    return !["won", "lost", "given-up"].includes(status) && Number(version) > latestVersion;
  }

  write(moves) {
    for (const { tab } of moves) this.#keys.add(this.prefix + tab);
    try {
      for (const key of this.#keys) {
        const own = moves.filter((move) => this.prefix + move.tab === key);
        if (own.length) localStorage.setItem(key, JSON.stringify(own));
        else if (this.#keys.delete(key)) localStorage.removeItem(key);
      }
    } catch {}
  }
}
