// The panel on the outcome: its level, what to do, which findings drive it, and what to observe
// next.

const PANEL_ROWS = 5;
const SIGN_ROWS = 2;

const paragraph = (text) => make("p", {}, text);
const notice = (...parts) => make("p.notice", {}, ...parts);
const shareText = (share) => (share < 0.001 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);

function remarkOn({ change, apparent }) {
  if (!apparent?.sign || !change) return "";
  if (change.sign === 0) return "a sign, not a cause";
  return change.sign === apparent.sign ? "" : "seeing points the wrong way";
}

class Panel {
  // `actions` has aim(goal), order(name), force(id, state) and locate(id).
  constructor(actions) {
    Object.assign(this, { actions, limits: new Map() });
    const { levers } = data.start;
    const leversOf = ({ id, states, isGate }) =>
      isGate ? [] : states.map((_, state) => [id, state]);
    this.levers = levers.length > 0 ? levers : variables.flatMap(leversOf);

    const [subject, event] = [find("#subject"), find("#event")];
    subject.add(new Option("Choose a variable…", ""));
    valueGoals.forEach((goal, i) => subject.add(new Option(goal.label, `value ${i}`)));
    const { compare } = new Intl.Collator("en", { numeric: true });
    for (const { id, label } of [...variables].sort((a, b) => compare(a.label, b.label)))
      subject.add(new Option(label, id));
    subject.onchange = () => {
      const variable = variables[subject.value];
      actions.aim(
        variable
          ? outcomeGoal(variable.id, oneState(variable, 0))
          : (valueGoals[subject.value.split(" ")[1]] ?? null),
      );
    };
    event.onchange = () => {
      const variable = variables[subject.value];
      actions.aim(
        event.value === "average"
          ? averageGoal(variable)
          : outcomeGoal(variable.id, oneState(variable, Number(event.value))),
      );
    };
    find("#order").onchange = ({ target }) => actions.order(target.value);
  }

  show(now, before) {
    Object.assign(this, { now, before, goal: now.scenario.goal });
    this.baseline = this.goal && now.baseline();
    this.showChoice();
    find("#level").replaceChildren(...this.level());
    const isOpen = this.baseline && !now.isGoalSettled;
    const fill = (selector, isShown, parts) => {
      find(selector).hidden = !isShown;
      find(`${selector} > div`).replaceChildren(...(isShown ? parts().filter(Boolean) : []));
    };
    fill("#ranking", isOpen, () => this.ranking());
    fill("#drivers", isOpen && now.scenario.seen.size > 0, () => this.drivers());
    fill("#next", isOpen, () => this.observations());
  }

  showChoice() {
    const { goal } = this;
    const isOfVariable = goal && !valueGoals.includes(goal);
    find("#order").value = this.now.scenario.order;
    find("#subject").value = isOfVariable
      ? goal.id
      : goal
        ? `value ${valueGoals.indexOf(goal)}`
        : "";
    find("#event").hidden = !isOfVariable;
    if (!isOfVariable || goal === this.chosen) return;
    this.chosen = goal;
    const { stateLabels, amounts } = variables[goal.id];
    const states = isValue(goal) ? ["average"] : allowedStates(goal.yes);
    const options = stateLabels.map((label, state) => new Option(`is ${label}`, state));
    if (amounts) options.push(new Option("on average", "average"));
    if (states.length > 1)
      options.push(
        new Option(`is ${states.map((state) => stateLabels[state]).join(" or ")}`, states),
      );
    find("#event").replaceChildren(...options);
    find("#event").value = states;
  }

  level() {
    const { goal, baseline, now } = this;
    if (!goal)
      return ["Choose an outcome, to see what moves it, what drives it, and what to observe next."];
    if (!now.isPossible) return ["There is no answer while the findings are impossible."];
    if (!baseline)
      return [
        "This is not identified: with hidden variables, very different numbers fit the cases equally well.",
      ];
    const earlier = this.before?.baseline(goal);
    const change = earlier && goalChange(goal, earlier, baseline);
    let words = isValue(goal) ? "is its expected value" : "is its probability";
    if (change?.sign === 0) words = "as before";
    if (change?.sign) {
      const [from, to] = [levelText(goal, earlier), levelText(goal, baseline)];
      const amount = from === to ? `by ${changeText(goal, change).slice(1)}` : `from ${from}`;
      words = `${change.sign > 0 ? "▲ up" : "▼ down"} ${amount}`;
    }
    if (now.isGoalSettled)
      words = "since it is seen or forced. Take that back to see what moves it.";
    return [make("strong", {}, levelText(goal, baseline)), " ", words];
  }

  // The first rows of a list as a chart, with a button for more.
  firstRows(name, headings, items, rowOf, count = PANEL_ROWS) {
    const limit = this.limits.get(name) ?? count;
    const table = chart(this.goal, this.baseline, headings, items.slice(0, limit).map(rowOf));
    table.id = name;
    const onclick = () => {
      this.limits.set(name, 4 * limit);
      this.show(this.now, this.before);
      findAll(`#${name} tbody button`)[limit].focus();
    };
    return [
      table,
      items.length > limit && make("button.control.more", { type: "button", onclick }, "Show more"),
    ];
  }

  effectsChart(name, effects, count) {
    const { goal, baseline } = this;
    const rowOf = (effect) => ({
      name: stateText(effect.id, effect.state),
      remark: remarkOn(effect),
      hint: "Force this",
      onclick: () => this.actions.force(effect.id, effect.state),
      bar: [baseline, effect.doing],
      mark: effect.seeing,
      cells: [
        levelText(goal, effect.doing),
        levelText(goal, effect.seeing),
        changeText(goal, effect.change),
      ],
    });
    return this.firstRows(
      name,
      ["Intervention", "Doing", "Seeing", "Change"],
      effects,
      rowOf,
      count,
    );
  }

  ranking() {
    const { order } = this.now.scenario;
    const helps = (change) => change?.sign && change.sign !== { fall: 1, rise: -1 }[order];
    const effects = this.now.effects(this.levers);
    const moving = effects
      .filter(({ change }) => helps(change))
      .sort((a, b) => bySize(a.change, b.change));
    const [ranked, apart] = [false, true].map((leads) =>
      moving.filter((effect) => effect.leadsToFinding === leads),
    );
    const signs = effects
      .filter(
        (effect) =>
          !effect.leadsToFinding &&
          helps(effect.apparent) &&
          effect.change &&
          !helps(effect.change),
      )
      .sort((a, b) => bySize(a.apparent, b.apparent));
    const doubted = [
      ...new Set(effects.filter(({ isKnown }) => !isKnown).map(({ id }) => variables[id].label)),
    ];

    const verb = { either: "moves", fall: "lowers", rise: "raises" }[order];
    const parts =
      ranked.length > 0
        ? this.effectsChart("ranked", ranked)
        : [paragraph(`Nothing that can be ranked ${verb} it.`)];
    if (doubted.length > 0) {
      const names = doubted.slice(0, 8).join(", ") + (doubted.length > 8 ? " and others" : "");
      parts.push(
        notice(
          `Effects of ${names} are not identified, and have no number: with hidden variables, very different ones fit the cases equally well.`,
        ),
      );
    }
    if (apart.length > 0) {
      parts.push(
        make("h3", {}, "Not ranked, because they affect a finding"),
        paragraph(
          "Findings here hold after any forcing, so these rows keep fixed something that they would move. To act on facts that are known beforehand, ask for fulldo's report.",
        ),
        ...this.effectsChart("apart", apart, SIGN_ROWS),
      );
    }
    if (signs.length > 0)
      parts.push(
        make("h3", {}, "Promising when seen, but not when forced"),
        ...this.effectsChart("signs", signs, SIGN_ROWS),
      );
    return parts;
  }

  drivers() {
    const { goal, baseline, now } = this;
    const rowOf = ({ id, without, change }) => ({
      name: findingText(id, now.scenario.seen.get(id)),
      remark: without ? "" : "not identified",
      hint: "Go to this variable",
      onclick: () => this.actions.locate(id),
      bar: [without, baseline],
      cells: [levelText(goal, without), change ? changeText(goal, change) : "–"],
    });
    return [
      paragraph("The outcome without each finding, and what that finding adds to the others."),
      ...this.firstRows("driving", ["Finding", "Without", "Adds"], now.drivers(), rowOf),
    ];
  }

  observations() {
    const { goal } = this;
    const rows = this.now.observations();
    if (rows.length === 0) return [paragraph("Nothing else would tell you more about it.")];
    const rowOf = ({ id, lowest, highest, share }) => ({
      name: variables[id].label,
      hint: "Go to this variable",
      onclick: () => this.actions.locate(id),
      bar: [lowest, highest],
      kind: "range",
      cells: [
        levelText(goal, lowest),
        levelText(goal, highest),
        ...(isValue(goal) ? [] : [shareText(share)]),
      ],
    });
    const headings = ["Variable", "Lowest", "Highest", ...(isValue(goal) ? [] : ["Settles"])];
    const share = isValue(goal) ? "" : ", and how much of the doubt it settles on average";
    return [
      paragraph(`Where each result could take the outcome${share}.`),
      ...this.firstRows("telling", headings, rows, rowOf),
    ];
  }
}
