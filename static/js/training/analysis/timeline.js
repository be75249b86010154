// The states that Undo and Redo step through.

const MOST_STEPS = 1000;
const MOST_SAVED_CHARACTERS = 1_000_000; // about 100 steps on the largest board

const areAlike = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

export class Timeline {
  #run = null;

  constructor({ steps, at }) {
    Object.assign(this, { steps, at });
  }

  get now() {
    return this.steps[this.at];
  }

  // States that follow each other with the same `run`, as those of one stroke do, make one step.
  add(state, run = null) {
    if (areAlike(state, this.now)) return;
    const goesOn = run !== null && run === this.#run;
    this.steps = [...this.steps.slice(0, goesOn ? this.at : this.at + 1), state].slice(-MOST_STEPS);
    this.at = this.steps.length - 1;
    this.#run = run;
  }

  // Adds a step that the server may still refuse, and so keeps the steps that Redo leads to.
  insert(state) {
    if (areAlike(state, this.now)) return;
    this.steps.splice(++this.at, 0, state);
    this.endRun();
  }

  keepAhead(isKept) {
    this.steps = this.steps.filter((step, index) => index <= this.at || isKept(step));
  }

  replace(state) {
    const { now } = this;
    this.revise((step) => (step === now ? state : step));
  }

  // Whether the board is as it was one step earlier.
  get hasSameBoard() {
    return areAlike(this.now.position, this.steps[this.at - 1]?.position);
  }

  endRun() {
    this.#run = null;
  }

  // Changes steps in place, and drops any that is then the same as the one before it.
  revise(change) {
    for (let index = this.steps.length - 1; index >= 0; index--) {
      const step = change(this.steps[index]);
      if (step === this.steps[index]) continue;
      this.steps[index] = step;
      if (index === 0 || !areAlike(step, this.steps[index - 1])) continue;
      this.steps.splice(index, 1);
      if (index <= this.at) this.at--;
      this.endRun();
    }
  }

  canGo(by) {
    return this.at + by in this.steps;
  }

  go(by) {
    this.at += by;
    this.endRun();
  }

  // The steps around the present one, as many as the browser's storage has room for.
  get nearest() {
    const sizeAt = (index) => JSON.stringify(this.steps[index] ?? "").length;
    let [reach, size] = [0, sizeAt(this.at)];
    while (reach < this.steps.length) {
      size += sizeAt(this.at - reach - 1) + sizeAt(this.at + reach + 1);
      if (size > MOST_SAVED_CHARACTERS) break;
      reach++;
    }
    const first = Math.max(this.at - reach, 0);
    return { steps: this.steps.slice(first, this.at + reach + 1), at: this.at - first };
  }
}
