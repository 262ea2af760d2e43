// Holds the scenario and its history, and ties the page's controls to them.

const state = { history: [], now: null, before: null, complaint: "", timer: 0 };
const narrowScreen = matchMedia("(max-width: 50rem)");
// A notebook shows the page in a frame, which has no address of its own.
const hasAddress = location.protocol !== "about:";

const actions = {
  // A second click takes a state back. A decision is never merely seen.
  pick(id, picked, { shiftKey }) {
    const { scenario } = state.now;
    const forces = variables[id].isDecision || find("#mode [value=force]").checked !== shiftKey;
    const isSo = forces
      ? scenario.forced.get(id) === picked
      : String(scenario.seen.get(id)) === String(oneState(variables[id], picked));
    go(isSo ? withNothingOn(scenario, id) : (forces ? withForced : withSeen)(scenario, id, picked));
  },
  force: (id, picked) => go(withForced(state.now.scenario, id, picked)),
  aim: (goal) => go({ ...state.now.scenario, goal }),
  order: (order) => go({ ...state.now.scenario, order }),
  locate(id) {
    flip(false);
    stage.locate(id);
  },
};
const stage = new Stage(actions);
const panel = new Panel(actions);

function go(scenario) {
  if (linkOf(scenario) === linkOf(state.now.scenario)) return;
  state.history.push(state.now.scenario);
  enter(scenario);
}

function undo() {
  if (state.history.length > 0) enter(state.history.pop());
}

function enter(scenario, complaint = "") {
  const factsOf = (each) => linkOf({ ...each, goal: null, order: "" });
  if (state.now?.isPossible && factsOf(state.now.scenario) !== factsOf(scenario))
    state.before = state.now;
  Object.assign(state, { now: new Answers(scenario), complaint });
  // What had the focus may be about to go, and then the part of the page that held it takes over.
  const holder = document.activeElement?.closest("#panel") ?? find("#scenario");
  const focused = document.activeElement;
  show();
  if (focused && (!focused.isConnected || focused.disabled)) holder.focus({ preventScroll: true });
  clearTimeout(state.timer);
  if (!complaint) keepInAddress(scenario);
}

// It waits for a pause, since the change is slow, and some browsers limit how often it may be made.
function keepInAddress(scenario) {
  if (hasAddress)
    state.timer = setTimeout(() => history.replaceState(null, "", `#${linkOf(scenario)}`), 300);
}

function chip(kind, id) {
  const { scenario } = state.now;
  const [word, text] =
    kind === "see"
      ? ["Seen", findingText(id, scenario.seen.get(id))]
      : ["Forced", stateText(id, scenario.forced.get(id))];
  const onclick = () => go(withNothingOn(state.now.scenario, id));
  return make(
    `button.chip.${kind}`,
    { type: "button", title: "Take this back", onclick },
    make("b", {}, word),
    " ",
    make("bdi", {}, text),
  );
}

function notices() {
  const { scenario, isPossible, conflict } = state.now;
  const forcedAbove = (ids) =>
    [...causesOf(ids, scenario.forced)].filter((id) => scenario.forced.has(id));
  const found = state.complaint ? [notice(state.complaint)] : [];
  if (!isPossible) {
    const chips = [
      ...conflict.map((id) => chip("see", id)),
      ...forcedAbove(conflict).map((id) => chip("force", id)),
    ];
    const words =
      chips.length > 1
        ? "These cannot hold together. Take one back: "
        : "This cannot happen. Take it back: ";
    found.push(make("p.notice.impossible", {}, make("b", {}, "Impossible. "), words, ...chips));
  } else if (forcedAbove(scenario.seen.keys()).length > 0) {
    found.push(
      notice(
        "Something that is forced leads to a finding. The page takes that finding as seen after the forcing, not before it.",
      ),
    );
  }
  return found;
}

function showChips() {
  const { seen, forced } = state.now.scenario;
  const shown = new Map(findAll("#scenario .chip").map((each) => [each.textContent, each]));
  const chips = [
    ...[...seen.keys()].map((id) => chip("see", id)),
    ...[...forced.keys()].map((id) => chip("force", id)),
  ].map((each) => shown.get(each.textContent) ?? each);
  const nothing = make("span", {}, "Nothing is seen or forced yet.");
  setChildren(find("#scenario"), chips.length > 0 ? chips : [nothing]);
}

function show() {
  const { now, before } = state;
  const { seen, forced, goal } = now.scenario;
  stage.show(now, before);
  panel.show(now, before);
  showChips();
  find("#notices").replaceChildren(...notices());
  find("#undo").disabled = state.history.length === 0;
  find("#reset").disabled = linkOf(now.scenario) === linkOf(firstScenario());
  find("#copy").textContent = "Copy link";
  find("#spoken").textContent =
    `${seen.size} seen, ${forced.size} forced.` +
    (goal ? ` ${goal.label}: ${find("#level").textContent}` : "");
  flip(document.body.classList.contains("flipped"));
}

// On a narrow screen, shows the panel in place of the variables, or the other way round.
function flip(isFlipped) {
  const { goal } = state.now.scenario;
  document.body.classList.toggle("flipped", isFlipped);
  find("#flip").ariaExpanded = isFlipped;
  find("#flip").replaceChildren(
    make(
      "span",
      {},
      goal ? `${goal.label}: ${levelText(goal, panel.baseline)}` : "No outcome is chosen",
    ),
    make("b", {}, isFlipped ? "‹ Variables" : goal ? "What moves it ›" : "Choose one ›"),
  );
}

// Opens a link's scenario. If it does not fit the model, `otherwise` stays, and a notice says why.
function follow(link, otherwise) {
  try {
    enter(link ? scenarioIn(link) : otherwise);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    enter(otherwise, `The link's scenario is not shown, because ${error.message}.`);
  }
}

async function copyLink() {
  const address = `${location.href.split("#")[0]}#${linkOf(state.now.scenario)}`;
  try {
    await navigator.clipboard.writeText(address);
    find("#copy").textContent = find("#spoken").textContent = "Copied";
  } catch {
    prompt("Copy this link:", address);
  }
}

// A link is of no use to someone who lacks the file, so a copy has the scenario inside it.
function saveCopy() {
  untouchedPage.dataset.scenario = linkOf(state.now.scenario);
  const href = URL.createObjectURL(
    new Blob(["<!doctype html>\n", untouchedPage.outerHTML], { type: "text/html" }),
  );
  make("a", {
    href,
    download: `${document.title.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || "scenario"}.html`,
  }).click();
}

find("#undo").onclick = undo;
find("#reset").onclick = () => go(firstScenario());
find("#copy").onclick = copyLink;
find("#copy").hidden = !hasAddress;
find("#save").onclick = saveCopy;
find("#flip").onclick = () => flip(!document.body.classList.contains("flipped"));
find("#mode").onchange = ({ target }) =>
  document.body.classList.toggle("forcing", target.value === "force");
find("#skip").onclick = (event) => {
  event.preventDefault();
  flip(true);
  find("#panel").focus();
};
addEventListener("keydown", (event) => {
  if (event.key !== "z" || !(event.ctrlKey || event.metaKey) || event.target === find("#search"))
    return;
  event.preventDefault();
  undo();
});
addEventListener("hashchange", () => {
  state.history.push(state.now.scenario);
  follow(location.hash.slice(1), state.now.scenario);
});

follow(location.hash.slice(1) || document.documentElement.dataset.scenario, firstScenario());
// A notebook's frame may have no size yet, and then the stage waits until it has one.
function openStage() {
  if (stage.cards.length > 0 || document.body.clientWidth === 0) return;
  sizeWatcher.disconnect();
  stage.open(narrowScreen.matches);
}
const sizeWatcher = new ResizeObserver(() => requestAnimationFrame(openStage));
sizeWatcher.observe(document.body);
openStage();
