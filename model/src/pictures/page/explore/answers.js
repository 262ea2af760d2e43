// All that the page shows about a scenario. It comes from two pairs of passes, one for the goal's
// event and one against it, or from one pair if there is no goal.

const logsOf = (weights) => weights.map(Math.log);
const plus = (logs, more) => (more ? logs.map((log, i) => log + more[i]) : logs);
const findingsOf = (seen) => new Map([...seen].map(([id, weights]) => [id, logsOf(weights)]));
const hasHidden = variables.some((variable) => variable.isHidden);

// Findings that are impossible together, but possible once any one of them is taken back.
function minimalConflict({ seen, forced }) {
  const isImpossible = (entries) => circuit.probability(findingsOf(entries), forced) === NEVER;
  let kept = [...seen];
  for (let length = kept.length; length > 1; ) {
    length = Math.ceil(length / 2);
    for (let start = 0; start < kept.length; ) {
      const fewer = [...kept.slice(0, start), ...kept.slice(start + length)];
      if (isImpossible(fewer)) kept = fewer;
      else start += length;
    }
  }
  return kept.map(([id]) => id);
}

// ln(r ln r − r + 1), from ln r. Mutual information is a sum of these, and none is negative.
function logSurprise(logRatio) {
  if (logRatio === NEVER) return 0;
  if (Math.abs(logRatio) < 1e-4) return 2 * Math.log(Math.abs(logRatio)) - Math.LN2;
  if (logRatio > 40) return logRatio + Math.log(logRatio - 1);
  return Math.log(Math.exp(logRatio) * logRatio - Math.expm1(logRatio));
}

function logEntropy({ log, rest }) {
  const rarer = Math.min(log, rest);
  const chance = Math.exp(rarer);
  return (
    rarer + Math.log((chance < 1e-12 ? 1 : (-(1 - chance) * Math.log1p(-chance)) / chance) - rarer)
  );
}

class Answers {
  constructor(scenario) {
    const { seen, forced, goal } = scenario;
    const findings = findingsOf(seen);
    this.scenario = scenario;
    // In each side, `free` is a variable's joint with the other findings, and `joint` with all of
    // them.
    this.sides = (goal ? [goal.yes, goal.no] : [null]).map((weights) => {
      const event = new Map(weights && [[goal.id, logsOf(weights)]]);
      const both = [...event].map(([id, logs]) => [id, plus(logs, findings.get(id))]);
      const { evidence, inLambda, sweep } = circuit.bothPasses(
        new Map([...findings, ...both]),
        forced,
        answeredCount,
      );
      const free = inLambda.map((logs, id) => plus(logs, event.get(id)));
      return { evidence, sweep, free, joint: free.map((logs, id) => plus(logs, findings.get(id))) };
    });
    this.isPossible = this.sides.some((side) => side.evidence > NEVER);
    this.conflict = this.isPossible ? [] : minimalConflict(scenario);
    this.posteriors = new Map();
  }

  // The logarithms of P(x, e) for the states of a variable.
  joint(id) {
    return this.sides[0].joint[id].map((_, state) =>
      logSum(this.sides.map((side) => side.joint[id][state])),
    );
  }

  // A chance for each state, or null if the scenario is impossible or the cases do not determine
  // it.
  posterior(node) {
    if (!this.posteriors.has(node)) {
      // Until something is forced, a hidden variable shows what the fit made of it, as marginals
      // do.
      const isGuess =
        node.isHidden &&
        this.scenario.forced.size === 0 &&
        !variables.some((each) => each.parentsBeforePolicy);
      const asked = isGuess ? [] : node.states ? [node.id] : node.parents;
      const isKnown = this.isPossible && isIdentified(this.scenario, asked);
      this.posteriors.set(node, isKnown ? chancesOf(this.joint(node.id)) : null);
    }
    return this.posteriors.get(node);
  }

  // The chance of any goal's event, or null as for a posterior.
  baseline(goal = this.scenario.goal) {
    if (!this.isPossible || !isIdentified(this.scenario, goal.subjects)) return null;
    const joint = this.joint(goal.id);
    return chanceOf(...[goal.yes, goal.no].map((weights) => logSum(plus(joint, logsOf(weights)))));
  }

  isSettled(id) {
    const { seen, forced } = this.scenario;
    return forced.has(id) || (seen.has(id) && allowedStates(seen.get(id)).length === 1);
  }

  get isGoalSettled() {
    const own = ownVariables(this.scenario.goal);
    return own.length > 0 && own.every((id) => this.isSettled(id));
  }

  chanceBy(read) {
    return chanceOf(...this.sides.map(read));
  }

  // What the next three list needs a goal that has a baseline.

  // Doing and seeing for each state of each lever, as the command `effects` gives them.
  effects(levers) {
    const { scenario } = this;
    const { seen, forced, goal } = scenario;
    const baseline = this.baseline();
    const leadToFindings = causesOf(seen.keys(), forced);
    const isOpen = ([id]) => !ownVariables(goal).includes(id) && !seen.has(id);
    return levers.filter(isOpen).map(([id, state]) => {
      const isKnown = !hasHidden || isIdentified(withForced(scenario, id, state), goal.subjects);
      const isSeeable =
        !hasHidden ||
        (!variables[id].isHidden && isIdentified(withSeen(scenario, id, state), goal.subjects));
      const doing = isKnown ? this.chanceBy((side) => side.sweep[id][state]) : null;
      const seeing = isSeeable ? this.chanceBy((side) => side.joint[id][state]) : null;
      const [change, apparent] = [doing, seeing].map(
        (chance) => chance && goalChange(goal, baseline, chance),
      );
      return {
        id,
        state,
        isKnown,
        doing,
        seeing,
        change,
        apparent,
        leadsToFinding: leadToFindings.has(id),
      };
    });
  }

  // For each finding, the goal without it, and what it adds to the others. The strongest comes
  // first.
  drivers() {
    const { scenario } = this;
    const baseline = this.baseline();
    const rows = [...scenario.seen.keys()].map((id) => {
      const isKnown =
        !hasHidden || isIdentified(withNothingOn(scenario, id), scenario.goal.subjects);
      const without = isKnown ? this.chanceBy((side) => logSum(side.free[id])) : null;
      return { id, without, change: without && goalChange(scenario.goal, without, baseline) };
    });
    return rows.sort((a, b) => bySize(a.change ?? ZERO, b.change ?? ZERO));
  }

  // The variables that would tell something about the goal, the most telling first: by mutual
  // information for a probability, and for a value by the variance that they account for.
  observations() {
    const { goal } = this.scenario;
    const baseline = this.baseline();
    const evidence = logSum(this.sides.map((side) => side.evidence));
    const isOpen = ({ id, isHidden }) =>
      !isHidden &&
      !ownVariables(goal).includes(id) &&
      !this.isSettled(id) &&
      isIdentified(this.scenario, [id, ...goal.subjects]);
    const rows = variables.filter(isOpen).map(({ id }) => {
      const results = this.joint(id).flatMap((joint, state) => {
        const chance = this.chanceBy((side) => side.joint[id][state]);
        return chance
          ? [{ chance, weight: joint - evidence, change: goalChange(goal, baseline, chance) }]
          : [];
      });
      const terms = results
        .filter(({ change }) => change.sign !== 0)
        .flatMap(({ chance, weight, change }) => {
          if (isValue(goal)) return weight + 2 * change.log;
          return ["log", "rest"].map(
            (side) => weight + baseline[side] + logSurprise(chance[side] - baseline[side]),
          );
        });
      results.sort((a, b) => goalChange(goal, b.chance, a.chance).sign);
      const log = logSum(terms);
      const share = isValue(goal) ? null : Math.exp(log - logEntropy(baseline));
      return { id, log, share, lowest: results[0].chance, highest: results.at(-1).chance };
    });
    return rows.filter(({ log }) => log > NEVER).sort(bySize);
  }
}
