// The model that the page carries, and the goals that can be set on it.

// The page as it came, before any script changed it, for saving a copy.
const untouchedPage = document.documentElement.cloneNode(true);

const data = JSON.parse(find("#data").textContent);
const circuit = new Circuit(data.circuit);
const { variables, utilities } = data;
// All that has a card. A node's id is its place among the circuit's factors.
const nodes = [...variables, ...utilities];
for (const node of nodes) {
  // An event of a fault tree has a caption for its failure, which would read backwards beside "ok".
  node.failure = String(node.states) === "ok,failed" ? node.caption : "";
  node.label = (!node.failure && node.caption) || node.name;
  node.stateLabels = node.states?.map((name, state) => node.stateCaptions[state] || name);
}
// Several variables may share a caption.
const labelCounts = new Map();
for (const { label } of nodes) labelCounts.set(label, (labelCounts.get(label) ?? 0) + 1);
for (const node of nodes)
  if (labelCounts.get(node.label) > 1 && node.label !== node.name) node.label += ` (${node.name})`;

const oneState = (variable, state) => variable.states.map((_, each) => Number(each === state));
const allowedStates = (weights) => [...weights.keys()].filter((state) => weights[state] > 0);
const stateText = (id, state) => `${variables[id].label} = ${variables[id].stateLabels[state]}`;

function findingText(id, weights) {
  const { label, stateLabels } = variables[id];
  const states = allowedStates(weights);
  const isPlain = states.every((state) => weights[state] === 1);
  const parts = states.map(
    (state) => stateLabels[state] + (isPlain ? "" : ` (weight ${weights[state]})`),
  );
  return `${label} = ${parts.join(" or ")}`;
}

// `ids` and their causes, once the arcs into the variables in `cut` are gone.
const causesOf = (ids, cut) => reached(ids, (id) => (cut.has(id) ? [] : variables[id].parents));

// A goal is read from one event, which each state of the variable `id` brings about with the chance
// `yes`, and not with the chance `no`. A value has the amounts `ifSo` and `ifNot`, and a
// probability has none. `subjects` are the variables that it is about, and `link` names it in the
// page's address.

function outcomeGoal(id, weights) {
  const { name, states } = variables[id];
  const link = [["outcome", name], ...allowedStates(weights).map((state) => ["is", states[state]])];
  const no = weights.map((weight) => 1 - weight);
  return { label: findingText(id, weights), id, yes: weights, no, subjects: [id], link };
}

function averageGoal({ id, name, label, amounts }) {
  const [ifNot, ifSo] = [Math.min(...amounts), Math.max(...amounts)];
  const yes = amounts.map((amount) => (ifSo > ifNot ? (amount - ifNot) / (ifSo - ifNot) : 1));
  const no = amounts.map((amount) => (ifSo > ifNot ? (ifSo - amount) / (ifSo - ifNot) : 0));
  return {
    label: `The average of ${label}`,
    id,
    yes,
    no,
    ifSo,
    ifNot,
    subjects: [id],
    link: [["average", name]],
  };
}

const valueGoals = data.values.map((value) => {
  const yes = Array.from({ length: data.circuit.factors[value.variable].size }, (_, state) =>
    Number(state === value.state),
  );
  const label = value.label[0].toUpperCase() + value.label.slice(1);
  return {
    ...value,
    label,
    id: value.variable,
    yes,
    no: yes.map((weight) => 1 - weight),
    link: [["value", label]],
  };
});

// Cards and goals read no factor past these. The rest are the helpers of gates.
const answeredCount = [...nodes, ...valueGoals].reduce(
  (count, { id }) => Math.max(count, id + 1),
  0,
);

// Forcing or observing one of these would be no news. The parents of utilities are not among them.
const ownVariables = (goal) => (goal.isUtility ? [] : goal.subjects);
const isValue = (goal) => "ifSo" in goal;
const levelOf = (goal, chance) =>
  sumOf([goal.ifSo * Math.exp(chance.log), goal.ifNot * Math.exp(chance.rest)]);

// The change in a goal's own units, as its event goes from one chance to another.
function goalChange(goal, from, to) {
  const change = chanceChange(from, to);
  return isValue(goal) ? realOf(numberOf(change) * (goal.ifSo - goal.ifNot) + 0) : change;
}

function levelText(goal, chance) {
  if (!chance) return "–";
  return isValue(goal) ? valueText(levelOf(goal, chance)) : chanceText(chance);
}

function changeText(goal, change) {
  const size = isValue(goal)
    ? valueText(Math.exp(change.log))
    : chanceText(change.log > -1e-12 ? chanceOf(0, NEVER) : change);
  return signText(change.sign) + size;
}
