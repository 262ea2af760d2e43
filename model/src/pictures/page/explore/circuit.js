// The bottom-up and top-down passes over a circuit's dense layers. Both are lists of one kind of
// step, which multiplies two tables and sums out the axes that its result lacks.
//
// A table's entries share one scale. If they lie too far apart for that, or if a product of two of
// them could underflow, a step works on their logarithms instead.

// Scaled entries are 0, or lie between these. Their largest is not below SMALLEST_PEAK.
const SMALLEST_ENTRY = 1e-250;
const SMALLEST_PEAK = 1e-20;
const LARGEST_ENTRY = 1e10;

class Table {
  // `axes` are factors, the last of them fastest.
  constructor(axes) {
    this.axes = axes;
    this.entries = new Float64Array(axes.reduce((size, axis) => size * axis.size, 1));
    this.logScale = 0;
    // The least positive entry, or 0 if the entries are logarithms.
    this.least = 1;
    // How often the entries have been written.
    this.version = 0;
  }

  logs() {
    return this.least === 0
      ? this.entries
      : this.entries.map((entry) => Math.log(entry) + this.logScale);
  }

  setLogs(logs) {
    this.version++;
    let [least, peak] = [Infinity, NEVER];
    for (const log of logs)
      if (log > NEVER) [least, peak] = [Math.min(least, log), Math.max(peak, log)];
    const isSpread = least - peak < Math.log(SMALLEST_ENTRY);
    this.logScale = peak === NEVER ? 0 : peak;
    this.least = isSpread ? 0 : Math.min(1, Math.exp(least - peak));
    this.entries.set(isSpread ? logs : logs.map((log) => Math.exp(log - this.logScale)));
  }

  // Takes note of new entries that are not logarithms.
  settle(logScale) {
    this.version++;
    const { entries } = this;
    let least = Infinity;
    let peak = 0;
    for (let i = 0; i < entries.length; i++) {
      if (entries[i] > peak) peak = entries[i];
      if (entries[i] < least && entries[i] > 0) least = entries[i];
    }
    const divisor = peak > LARGEST_ENTRY || (peak > 0 && peak < SMALLEST_PEAK) ? peak : 1;
    if (divisor !== 1) for (let i = 0; i < entries.length; i++) entries[i] /= divisor;
    this.logScale = logScale + Math.log(divisor);
    this.least = Math.min(1, least / divisor);
  }

  // What each setting of `axes` adds to a position in this table.
  offsets(axes) {
    const offsets = new Int32Array(axes.reduce((size, axis) => size * axis.size, 1));
    let filled = 1;
    for (const axis of [...axes].reverse()) {
      const place = this.axes.indexOf(axis);
      const stride =
        place < 0 ? 0 : this.axes.slice(place + 1).reduce((size, later) => size * later.size, 1);
      for (let i = filled; i < filled * axis.size; i++) offsets[i] = offsets[i - filled] + stride;
      filled *= axis.size;
    }
    return offsets;
  }
}

class Step {
  constructor(left, right, axes) {
    const summed = [...new Set([...left.axes, ...right.axes])].filter(
      (axis) => !axes.includes(axis),
    );
    Object.assign(this, { left, right, result: new Table(axes) });
    [this.leftStarts, this.rightStarts] = [left.offsets(axes), right.offsets(axes)];
    [this.leftTerms, this.rightTerms] = [left.offsets(summed), right.offsets(summed)];
  }

  run() {
    const { left, right, result, leftStarts, rightStarts, leftTerms, rightTerms } = this;
    // Most of the bottom-up pass is as it was before the click.
    if (this.versions === left.version + right.version) return;
    this.versions = left.version + right.version;
    if (left.least * right.least < SMALLEST_ENTRY) return this.runOnLogs();
    const [a, b, out] = [left.entries, right.entries, result.entries];
    for (let i = 0; i < out.length; i++) {
      const l = leftStarts[i];
      const r = rightStarts[i];
      let sum = 0;
      for (let j = 0; j < leftTerms.length; j++) sum += a[l + leftTerms[j]] * b[r + rightTerms[j]];
      out[i] = sum;
    }
    result.settle(left.logScale + right.logScale);
  }

  runOnLogs() {
    const { leftStarts, rightStarts, leftTerms, rightTerms } = this;
    const [a, b, terms] = [this.left.logs(), this.right.logs(), new Float64Array(leftTerms.length)];
    const logs = this.result.entries.map((_, i) => {
      for (let j = 0; j < terms.length; j++) {
        terms[j] = a[leftStarts[i] + leftTerms[j]] + b[rightStarts[i] + rightTerms[j]];
      }
      return logSum(terms);
    });
    this.result.setLogs(logs);
  }
}

class Circuit {
  // There is a factor for each variable, and then for each helper of a gate. A layer joins two
  // earlier nodes, of which the factors are the first.
  constructor({ factors, tables, layers }) {
    [this.bottomUp, this.topDown] = [[], []];
    const add = (pass, ...operands) => pass[pass.push(new Step(...operands)) - 1].result;
    this.leaves = factors.map((factor) => {
      const family = [...factor.parents.map((parent) => factors[parent]), factor];
      return {
        theta: new Table(family),
        lambda: new Table([factor]),
        numbers: tables[factor.table],
      };
    });

    // A node keeps an axis for as long as some factor outside it mentions that.
    const count = (axes) =>
      axes.reduce((counts, [axis, n]) => counts.set(axis, (counts.get(axis) ?? 0) + n), new Map());
    const mentionsIn = ({ theta }) => theta.axes.map((axis) => [axis, 1]);
    const everywhere = count(this.leaves.flatMap(mentionsIn));
    const join = (left, right, mentions) => {
      const open = [...count(mentions)].filter(([axis, n]) => n < everywhere.get(axis));
      return {
        open,
        table: add(
          this.bottomUp,
          left,
          right,
          open.map(([axis]) => axis),
        ),
      };
    };
    const nodes = this.leaves.map((leaf) => join(leaf.theta, leaf.lambda, mentionsIn(leaf)));
    for (const [left, right] of layers) {
      nodes.push(
        join(nodes[left].table, nodes[right].table, [...nodes[left].open, ...nodes[right].open]),
      );
    }
    this.root = nodes.at(-1).table;

    nodes.at(-1).derivative = new Table([]);
    nodes.at(-1).derivative.setLogs([0]);
    for (let layer = layers.length; layer-- > 0; ) {
      const { derivative } = nodes[factors.length + layer];
      const [left, right] = layers[layer].map((node) => nodes[node]);
      left.derivative = add(this.topDown, derivative, right.table, left.table.axes);
      right.derivative = add(this.topDown, derivative, left.table, right.table.axes);
    }
    this.leaves.forEach((leaf, id) => {
      leaf.inLambda = add(this.topDown, nodes[id].derivative, leaf.theta, leaf.lambda.axes);
      leaf.inTheta = add(this.topDown, nodes[id].derivative, leaf.lambda, leaf.lambda.axes);
    });
  }

  // ln P(e). `findings` maps variables to the logarithms of their λ, and `forced` maps them to
  // states.
  probability(findings, forced) {
    this.leaves.forEach((leaf, id) => {
      const { theta, lambda, numbers } = leaf;
      const [logs, state] = [findings.get(id) ?? null, forced.get(id) ?? null];
      if (String(logs) !== leaf.finding) lambda.setLogs(logs ?? lambda.entries.fill(0));
      leaf.finding = String(logs);
      if (state === leaf.forcedState) return;
      leaf.forcedState = state;
      // A partial intervention table takes the place of θ.
      theta.entries.set(
        state === null
          ? numbers
          : numbers.map((_, i) => Number(i % lambda.entries.length === state)),
      );
      theta.settle(0);
    });
    for (const step of this.bottomUp) step.run();
    return this.root.logs()[0];
  }

  // For each state x of each of the first `count` variables, the logarithms of ∂P(e)/∂λ(x), and of
  // Σᵤ ∂P(e)/∂θ(x|u), which is P(e | do(x)).
  bothPasses(findings, forced, count) {
    const evidence = this.probability(findings, forced);
    for (const step of this.topDown) step.run();
    const read = (name) => this.leaves.slice(0, count).map((leaf) => [...leaf[name].logs()]);
    return { evidence, inLambda: read("inLambda"), sweep: read("inTheta") };
  }
}
