// Whether the cases that a model was fitted to determine an answer, where they never showed some
// variables. The page must decide that for scenarios that nobody foresaw, so this repeats the test
// of compiler/src/graph/identification.cpp, which explains it, as learning/identifier.cpp applies
// it.

const isIdentified = (() => {
  const hidden = new Set(variables.filter((variable) => variable.isHidden).map(({ id }) => id));
  if (hidden.size === 0) return () => true;

  const only = (set, test) => new Set([...set].filter(test));
  const without = (set, other) => only(set, (id) => !other.has(id));
  const measured = without(variables.keys(), hidden);
  const underPolicy = variables.filter((variable) => variable.parentsBeforePolicy);
  const parents = variables.map((variable) => variable.parentsBeforePolicy ?? variable.parents);
  const children = variables.map(() => []);
  parents.forEach((own, child) => own.forEach((parent) => children[parent].push(child)));
  const ties = parents.map((own, id) => [
    ...own.filter((p) => hidden.has(p)),
    ...(hidden.has(id) ? children[id] : []),
  ]);
  const ancestors = (of, isOpen) => reached(of, (id) => parents[id].filter(isOpen));

  function district(members, among) {
    const within = ancestors(among, (id) => hidden.has(id));
    return only(
      reached(members, (id) => ties[id].filter((next) => within.has(next))),
      (id) => among.has(id),
    );
  }

  function yields(among, group) {
    if (without(group, among).size > 0) return false;
    const causes = only(
      ancestors(group, (id) => among.has(id) || hidden.has(id)),
      (id) => among.has(id),
    );
    const smaller = district(group, causes);
    return smaller.size === group.size || (smaller.size < among.size && yields(smaller, group));
  }

  // The variables that an open walk from `starts` enters from a parent. Walking down into v is ~v.
  function enteredFromAbove(starts, forced, given) {
    const parentsOf = (id) => (forced.has(id) ? [] : parents[id]);
    const opensCollider = reached([...forced.keys(), ...given], parentsOf);
    const steps = reached(starts, (step) => {
      const id = step < 0 ? ~step : step;
      const isFree = !forced.has(id) && !given.has(id);
      const down = isFree
        ? children[id].filter((child) => !forced.has(child)).map((child) => ~child)
        : [];
      return (step < 0 ? opensCollider.has(id) : isFree) ? [...down, ...parentsOf(id)] : down;
    });
    return only(given, (id) => steps.has(~id));
  }

  // The sets of variables that the cases forced. A lever's state is null for each of its states.
  function experiments(levers) {
    const wasTried = ({ triedStates = [], states }, state) =>
      state === null ? triedStates.length === states.length : triedStates.includes(state);
    const tried = only(levers.keys(), (id) => wasTried(variables[id], levers.get(id)));
    const alone = variables.filter(
      (variable) => tried.has(variable.id) || wasTried(variable, null),
    );
    return [new Set(), tried, ...alone.map(({ id }) => new Set([id]))];
  }

  function isIdentifiable(levers, outcomes, conditions) {
    const given = without(conditions, levers);
    const unknown = without(without(outcomes, levers), given);
    const entered = enteredFromAbove(unknown, levers, given);
    const asked = new Set([...unknown, ...entered]);
    const forced = new Set([...levers.keys(), ...without(given, entered)]);
    if ([...asked].some((id) => hidden.has(id))) return false;
    const causes = ancestors(asked, (id) => !forced.has(id));
    if (
      [...causes].some((id) =>
        parents[id].some((parent) => forced.has(parent) && hidden.has(parent)),
      )
    )
      return false;

    const relevant = without(causes, hidden);
    const open = only(relevant, (id) => parents[id].some((parent) => hidden.has(parent)));
    const sources = experiments(levers).map((experiment) => without(measured, experiment));
    for (const id of open) {
      const group = district([id], relevant);
      if (!sources.some((among) => yields(among, group))) return false;
      for (const member of group) open.delete(member);
    }
    return true;
  }

  // Whether the joint distribution of the variables in `asked` is identified in a scenario.
  return ({ seen, forced }, asked) => {
    const [levers, outcomes, given] = [new Map(forced), [...asked], []];
    for (const [id, weights] of seen) {
      (allowedStates(weights).length === 1 && underPolicy.length === 0 ? given : outcomes).push(id);
    }
    for (const variable of underPolicy.filter(({ id }) => !forced.has(id))) {
      levers.set(variable.id, null);
      outcomes.push(...variable.parents);
    }
    if (levers.size === 0 && ![...outcomes, ...given].some((id) => hidden.has(id))) return true;
    return isIdentifiable(levers, outcomes, given);
  };
})();
