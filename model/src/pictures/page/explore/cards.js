// The card of a variable or a utility, which the network and the list both show.

// A variable with more states than this shows only its likeliest few, until it is unfolded.
const MOST_STATES = 7;
const FOLDED_STATES = 5;
// About the most characters of a state's name that one line of the list holds.
const LINE_LENGTH = 18;

// A click rewrites hundreds of numbers. Changing only the text nodes that differ, and keeping them,
// spares the browser most of its work.
function setText(element, text) {
  const node = element.firstChild ?? element.appendChild(new Text());
  if (node.data !== text) node.data = text;
}

function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
}

// Children that stay are not moved, which would also take the focus from them.
function setChildren(element, children) {
  for (const child of [...element.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => {
    if (element.children[i] !== child) element.insertBefore(child, element.children[i] ?? null);
  });
}

class Card {
  // `actions` has pick(id, state, event), for a click on a state.
  constructor(node, actions) {
    Object.assign(this, {
      node,
      actions,
      rows: new Map(),
      isFolded: node.states?.length > MOST_STATES,
    });
    const about = [node.label === node.name ? "" : node.name, ...node.comment].filter(Boolean);
    this.badge = make("span.badge");
    this.states = make("div");
    this.bars = find("#bars").content.firstChild.cloneNode(true);
    this.average = node.amounts && make("p.average");
    this.causes = node.parents.length > 0 && make("p.about");
    this.unfold =
      this.isFolded && make("button.unfold", { type: "button", onclick: () => this.toggleFold() });
    this.element = make(
      "div.card",
      {
        id: `card-${node.id}`,
        role: "group",
        ariaLabel: node.label,
        tabIndex: -1,
        onkeydown: (event) => this.moveFocus(event),
      },
      make("h2", { title: about.join("\n") }, make("bdi", {}, node.label)),
      node.failure && make("p", {}, node.failure),
      this.badge,
      node.states && make("div.states", {}, this.bars, this.states),
      this.unfold,
      this.average,
      ...about.map((line) => make("p.about", {}, line)),
      this.causes,
    );
    const isWordy = node.stateLabels?.some((label) => label.length > LINE_LENGTH);
    this.element.classList.toggle("wordy", Boolean(isWordy));
    this.element.classList.toggle("utility", !node.states);
    this.element.classList.toggle("decision", Boolean(node.isDecision));
    this.element.classList.toggle("hidden", Boolean(node.isHidden));
  }

  row(state) {
    if (!this.rows.has(state)) {
      const label = this.node.stateLabels[state];
      const onclick = (event) => this.actions.pick(this.node.id, state, event);
      const parts = [make("bdi", {}, label), make("span.change"), make("span.chance")];
      this.rows.set(
        state,
        make("button.state", { type: "button", title: label, value: state, onclick }, ...parts),
      );
    }
    return this.rows.get(state);
  }

  toggleFold() {
    this.isFolded = !this.isFolded;
    this.element.classList.toggle("unfolded", !this.isFolded);
    this.show(this.now, this.before);
  }

  // Tab stops once in each card, and the arrow keys move within it.
  moveFocus(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = [...this.element.querySelectorAll("button")];
    if (!step || buttons.length === 0) return;
    event.preventDefault();
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  }

  // `before` holds the answers that changes are measured from, or is null.
  show(now, before) {
    Object.assign(this, { now, before });
    const [chances, earlier] = [now.posterior(this.node), before?.posterior(this.node)];
    this.showRole(now.isPossible && !chances);
    if (this.node.states) this.showStates(chances, earlier);
    if (this.average) this.showAverage(chances, earlier);
  }

  showRole(isUnidentified) {
    const { node, element } = this;
    const { seen, forced, goal } = this.now.scenario;
    const roles = {
      see: seen.has(node.id),
      force: forced.has(node.id),
      outcome: Boolean(goal?.isUtility ? !node.states : goal?.subjects.includes(node.id)),
    };
    for (const [name, holds] of Object.entries(roles)) element.classList.toggle(name, holds);
    const words = [
      [roles.force, node.isDecision ? "decided" : "forced"],
      [roles.see, this.now.isSettled(node.id) ? "seen" : "partly seen"],
      [isUnidentified, "not identified"],
      [roles.outcome, "outcome"],
      [node.isDecision, "decision"],
      [node.isHidden, "hidden: a guess"],
      [node.parentsBeforePolicy, "under a policy"],
    ];
    setText(this.badge, words.find(([holds]) => holds)?.[1] ?? "");
    this.badge.toggleAttribute("hidden", !this.badge.textContent);
    if (!this.causes) return;
    const names = node.parents.slice(0, MOST_STATES).map((id) => variables[id].label);
    if (node.parents.length > names.length)
      names.push(`${node.parents.length - names.length} more`);
    setText(this.causes, `${roles.force ? "Cut off from" : "Depends on"} ${names.join(", ")}`);
  }

  showStates(chances, earlier) {
    const { id, states } = this.node;
    const { seen, forced, goal } = this.now.scenario;
    const isPicked = (state) => forced.get(id) === state || seen.get(id)?.[state] > 0;
    let shown = [...states.keys()];
    if (this.isFolded) {
      const isKept = (state) => isPicked(state) || this.rows.get(state) === document.activeElement;
      const isAimedAt = (state) => goal?.id === id && !isValue(goal) && goal.yes[state] > 0;
      const rank = (state) => ({
        log: isKept(state) ? 2 : isAimedAt(state) ? 1 : (chances?.[state].log ?? 0),
      });
      shown = shown
        .sort((a, b) => bySize(rank(a), rank(b)))
        .slice(0, FOLDED_STATES)
        .sort((a, b) => a - b);
    }
    const rows = shown.map((state) => this.row(state));
    setChildren(this.states, rows);
    const changes = shown.map((state) =>
      chances && earlier ? chanceChange(earlier[state], chances[state]) : ZERO,
    );
    shown.forEach((state, i) => {
      const [, change, chance] = rows[i].children;
      setAttribute(rows[i], "tabindex", i === 0 ? 0 : -1);
      setAttribute(rows[i], "aria-pressed", isPicked(state));
      setText(chance, chances ? chanceText(chances[state], 3) : this.now.isPossible ? "?" : "–");
      setText(
        change,
        changes[i].sign === 0 ? "" : stepText(earlier[state], chances[state], changes[i]),
      );
      if (change.textContent)
        setAttribute(change, "class", changes[i].sign > 0 ? "change rises" : "change falls");
    });
    this.drawBars(
      shown.map((state) => numberOf(chances?.[state] ?? ZERO)),
      changes.map(numberOf),
    );
    if (!this.unfold) return;
    this.unfold.ariaExpanded = !this.isFolded;
    setText(
      this.unfold,
      this.isFolded ? `${states.length - shown.length} more states` : "Fewer states",
    );
  }

  // One drawing for all the bars takes a browser far less time than a style for each.
  drawBars(lengths, changes) {
    const box = (from, to, top, bottom) =>
      `M${from.toFixed(3)} ${top}H${to.toFixed(3)}V${bottom}H${from.toFixed(3)}z`;
    const strips = (sign) =>
      lengths.map((length, i) =>
        sign * changes[i] > 0.001 ? box(length - changes[i], length, i + 0.85, i + 1) : "",
      );
    const paths = [
      lengths.map((length, i) => box(0, length, i + 0.06, i + 1)),
      strips(1),
      strips(-1),
    ];
    setAttribute(this.bars.parentNode, "style", `--rows:${lengths.length}`);
    setAttribute(this.bars, "viewBox", `0 0 1 ${lengths.length}`);
    paths.forEach((boxes, i) => setAttribute(this.bars.children[i], "d", boxes.join("")));
  }

  showAverage(chances, earlier) {
    const { amounts, states } = this.node;
    const mean = (each) => sumOf(amounts.map((amount, state) => amount * numberOf(each[state])));
    const change = chances && earlier ? sumOf([mean(chances), -mean(earlier)]) : 0;
    const moved = change === 0 ? "" : ` (${change > 0 ? "+" : ""}${valueText(change)})`;
    setText(
      this.average,
      `${states ? "Average " : ""}${chances ? valueText(mean(chances)) : "–"}${moved}`,
    );
  }
}

function stepText(from, to, change) {
  const size = Math.exp(change.log);
  if (size >= 0.005) return signText(change.sign) + size.toFixed(2);
  // A rare event that doubles has moved a great deal, though by less than two decimals show.
  return Math.abs(to.log - from.log) > 0.1 ? (change.sign > 0 ? "▲" : "▼") : "";
}
