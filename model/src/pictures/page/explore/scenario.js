// A scenario is never changed, which makes undoing simple. It has `seen`, which maps variables to a
// weight for each state; `forced`, which maps them to a state; a `goal`, or null; and an `order`.

const ORDERS = ["either", "fall", "rise"];

const mapWithout = (map, id) => new Map([...map].filter(([each]) => each !== id));
const withNothingOn = (scenario, id) => ({
  ...scenario,
  seen: mapWithout(scenario.seen, id),
  forced: mapWithout(scenario.forced, id),
});

function withSeen(scenario, id, state) {
  const changed = withNothingOn(scenario, id);
  changed.seen.set(id, oneState(variables[id], state));
  return changed;
}

function withForced(scenario, id, state) {
  const changed = withNothingOn(scenario, id);
  changed.forced.set(id, state);
  return changed;
}

// The one that the page's author gave.
function firstScenario() {
  const { seen, forced, outcome, weights, order } = data.start;
  const goal = weights ? outcomeGoal(outcome, weights) : (valueGoals[0] ?? null);
  return {
    seen: new Map(seen),
    forced: new Map(forced),
    goal,
    order: order ?? (goal?.isUtility ? "rise" : "either"),
  };
}

// A link names variables and states, so that it still holds for a page of a later model.
function linkOf({ seen, forced, goal, order }) {
  const link = new URLSearchParams();
  for (const [id, weights] of seen) {
    const { name, states } = variables[id];
    const isPlain = weights.every((weight) => weight === 0 || weight === 1);
    for (const state of allowedStates(weights)) {
      link.append(`see.${name}`, states[state]);
      if (!isPlain) link.append(`weight.${name}`, weights[state]);
    }
  }
  for (const [id, state] of forced)
    link.append(`force.${variables[id].name}`, variables[id].states[state]);
  for (const [key, value] of goal?.link ?? []) link.append(key, value);
  // The order comes last in every link, which shows that none of it was cut off.
  link.append("order", order);
  return link.toString();
}

// Throws a RangeError unless the whole link fits the model, since a part would be another scenario.
function scenarioIn(text) {
  const link = new URLSearchParams(text);
  const refuse = (reason) => {
    throw new RangeError(reason);
  };
  const named = (name) =>
    variables.find((each) => each.name === name) ?? refuse(`this model has no variable “${name}”`);
  const stateOf = ({ name, states }, state) =>
    states.includes(state) ? states.indexOf(state) : refuse(`“${name}” has no state “${state}”`);
  const weightsOf = (variable, states, given = []) => {
    const weights = variable.states.map(() => 0);
    states.forEach((state, i) => (weights[stateOf(variable, state)] = Number(given[i] ?? 1)));
    const areSound =
      weights.every((weight) => weight >= 0 && weight < Infinity) && weights.some(Boolean);
    return areSound ? weights : refuse(`its part on “${variable.name}” is damaged`);
  };

  const scenario = { seen: new Map(), forced: new Map(), goal: null, order: link.get("order") };
  if (!ORDERS.includes(scenario.order)) refuse("its end is missing");
  for (const [key, value] of link) {
    const [kind] = key.split(".", 1);
    const name = key.slice(kind.length + 1);
    if (kind === "see") {
      scenario.seen.set(
        named(name).id,
        weightsOf(named(name), link.getAll(key), link.getAll(`weight.${name}`)),
      );
    } else if (kind === "force") {
      scenario.forced.set(named(name).id, stateOf(named(name), value));
    } else if (key === "outcome") {
      scenario.goal = outcomeGoal(named(value).id, weightsOf(named(value), link.getAll("is")));
    } else if (key === "average") {
      scenario.goal = named(value).amounts
        ? averageGoal(named(value))
        : refuse(`“${value}” has no average`);
    } else if (key === "value") {
      scenario.goal =
        valueGoals.find((goal) => goal.label === value) ??
        refuse(`this page has no goal “${value}”`);
    } else if (!["is", "order", "weight"].includes(kind)) {
      refuse(`“${key}” means nothing here`);
    }
  }
  return scenario;
}
