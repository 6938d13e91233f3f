// Lets long work in the worker be paused and stopped.

const SLICE_MILLISECONDS = 12;

/** The controls of one run, and a clock that stands still while it is paused. */
export class Pacer {
  #abort = new AbortController();
  #resumed = Promise.resolve();
  #resume = () => {};
  #lastBreath = performance.now();
  #pausedFor = 0;

  get signal() {
    return this.#abort.signal;
  }

  get seconds() {
    return (performance.now() - this.#pausedFor) / 1000;
  }

  /** Whether the work has gone on for long enough to keep the visitor's requests waiting. */
  get needsBreath() {
    return performance.now() - this.#lastBreath > SLICE_MILLISECONDS;
  }

  pause() {
    this.#resumed = new Promise((resolve) => {
      this.#resume = resolve;
    });
  }

  resume() {
    this.#resume();
  }

  stop() {
    this.#abort.abort();
    this.resume();
  }

  /** Lets messages in, waits out a pause, and throws if the run has been stopped. */
  async breathe() {
    if (this.needsBreath) {
      await nextTask();
      this.#lastBreath = performance.now();
    }
    const before = performance.now();
    await this.#resumed;
    this.#pausedFor += performance.now() - before;
    this.signal.throwIfAborted();
  }
}

/** By a message, because browsers hold back a chain of timers by 4 ms each. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
