// Run a deck's code: all of it from the start button, or one cell after those that come before it.
// While anything runs, the button says so, and interrupts it.

import { whenPythonChanges } from "./kernel.js";

const READY = ["ready", "▶ Start the sliders"];
const failed = (why) => ["failed", `${why} Click to try again.`];

export class Runner {
  #panel;
  #button = Object.assign(document.createElement("button"), { id: "cs-run" });
  #runs = new Map(); // each cell that this kernel has been given, to a promise of its error or null
  #jobs = new Set(); // what is under way: each has its `text`, and stops once it `isCancelled`
  #atRest = READY; // the button's state and text while there is no job
  #python = null; // its id, once it has been heard from

  constructor(panel) {
    this.#panel = panel;
    this.#button.onclick = () => {
      panel.content.node.focus(); // or the space bar would press this button again
      if (this.#jobs.size) this.interrupt();
      else this.#work((job) => this.#start(job));
    };
    whenPythonChanges(panel, (id, old) => {
      this.#python = id;
      if (!old || !this.#runs.size) return;
      this.#runs.clear();
      this.#cancelJobs();
      this.#jobs.clear(); // a restart from elsewhere would leave them waiting for ever
      for (const cell of this.#codeCells()) cell.removeClass("cs-running");
      this.#atRest = ["failed", "Python has stopped. Click to start the sliders again."];
      this.#show();
    });
    this.#show();
    panel.node.append(this.#button);
  }

  // Run one cell as it now reads. An earlier cell that fails is named, and does not stop it.
  run(cell) {
    return this.#work(async (job) => {
      const cells = this.#codeCells();
      let failure = null;
      for (const earlier of cells.slice(0, cells.indexOf(cell))) {
        const error = await this.#once(earlier, job, "Running the cells before this one…");
        failure ??= error;
      }
      if (!job.isCancelled) this.#runs.delete(cell);
      await this.#once(cell, job, "Running…");
      if (failure) return failed(failure);
      return this.#atRest[0] === "live" ? this.#atRest : READY;
    });
  }

  interrupt() {
    this.#cancelJobs();
    this.#panel.sessionContext.session?.kernel?.interrupt();
  }

  // One cell at a time, skipped ones too. "Run all" would blank every figure until its turn came.
  async #start(job) {
    const cells = this.#codeCells();
    for (const [index, cell] of cells.entries()) {
      if (await this.#runs.get(cell)) this.#runs.delete(cell); // it failed before: try again
      const error = await this.#once(cell, job, `Running cell ${index + 1} of ${cells.length}…`);
      if (error) return failed(error);
    }
    return ["live", "Sliders are live"];
  }

  // `steps` gives what the button is to say afterwards.
  async #work(steps) {
    const job = { text: "Starting Python…" };
    this.#jobs.add(job);
    this.#show();
    await this.#kernel();
    await this.#heardFromPython(job);
    const outcome = await steps(job);
    if (this.#jobs.delete(job)) this.#atRest = job.isCancelled ? READY : outcome;
    this.#show();
  }

  async #once(cell, job, text) {
    if (job.isCancelled) return null;
    job.text = text;
    this.#show();
    if (!this.#runs.has(cell)) this.#runs.set(cell, this.#execute(cell));
    const run = this.#runs.get(cell);
    const error = await run;
    if (error && job.isCancelled && this.#runs.get(cell) === run) this.#runs.delete(cell);
    return error;
  }

  async #execute(cell) {
    const name = `Code cell ${this.#codeCells().indexOf(cell) + 1} failed:`;
    cell.addClass("cs-running");
    try {
      const reply = (await cell.constructor.execute(cell, this.#panel.sessionContext))?.content;
      if (this.#panel.sessionContext.hasNoKernel) return `${name} Python is not running.`;
      if (!reply || reply.status === "ok") return null; // an empty cell gets no reply
      return `${name} ${reply.ename ?? "it was interrupted"}: ${reply.evalue ?? ""}.`;
    } catch (error) {
      return `${name} ${error.message}.`;
    } finally {
      cell.removeClass("cs-running");
    }
  }

  async #kernel() {
    const session = this.#panel.sessionContext;
    await session.ready;
    if (!session.hasNoKernel) return;
    await session.changeKernel({ name: session.specsManager.specs.default }).catch(console.error);
  }

  // Just after a restart, Python takes requests before the page can hear it. A cell that was sent
  // then would never be seen to end.
  async #heardFromPython(job) {
    while (!this.#python && !job.isCancelled) {
      const kernel = this.#panel.sessionContext.session?.kernel;
      if (!kernel || kernel.status === "dead") return;
      kernel.requestKernelInfo().catch(() => {});
      await new Promise((resolve) => setTimeout(resolve, 250));
    }
  }

  #cancelJobs() {
    for (const job of this.#jobs) job.isCancelled = true;
  }

  #codeCells() {
    const isNeeded = (cell) => cell.model.type === "code" && !cell.hasClass("cs-extra");
    return this.#panel.content.widgets.filter(isNeeded);
  }

  #show() {
    const [job] = this.#jobs;
    const [state, text] = job ? ["running", `${job.text} Click to interrupt.`] : this.#atRest;
    this.#button.dataset.state = state;
    this.#button.textContent = text;
  }
}
