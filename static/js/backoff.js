// How long to wait before trying again. The wait doubles with each failure, up to a ceiling, and is
// partly random so that a restarted server is not hit by all its clients at once.

export class Backoff {
  failures = 0; // in a row

  constructor(firstMs, longestMs) {
    Object.assign(this, { firstMs, longestMs });
  }

  // Counts a failure, and returns the wait in milliseconds.
  fail() {
    const ceiling = Math.min(this.firstMs * 2 ** this.failures, this.longestMs);
    this.failures += 1;
    return ceiling * (0.5 + Math.random() / 2);
  }

  reset() {
    this.failures = 0;
  }
}
