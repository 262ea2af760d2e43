// Searches and sorts the report's actions, and traces the selected one in its picture.

const PAGE_ROWS = 20;

// Rows wait in a template, so that thousands of them cost no layout.
const rows = [...find("#rows").content.children];
const nameOf = (row) => row.querySelector("button").textContent;
const view = { sorted: rows, limit: PAGE_ROWS, selected: null };

function markSelectedRows() {
  for (const row of findAll("tr[data-nodes]")) {
    const isSelected = Boolean(view.selected) && nameOf(row) === nameOf(view.selected);
    row.classList.toggle("selected", isSelected);
    row.querySelector("button").setAttribute("aria-pressed", isSelected);
  }
}

function showRows() {
  const isMatch = searchTest();
  const matches = view.sorted.filter((row) => isMatch(row.cells[0].textContent));
  const shown = matches.slice(0, view.limit);
  find("#all tbody").replaceChildren(...shown);
  find("#more").hidden = shown.length === matches.length;
  find("#count").textContent = showingText(shown.length, matches.length);
  markSelectedRows();
}

function sortBy(heading) {
  const column = heading.cellIndex;
  const [first, second] = column === 0 ? ["ascending", "descending"] : ["descending", "ascending"];
  const order = heading.getAttribute("aria-sort") === first ? second : first;
  for (const other of findAll("#all thead th")) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const keyOf = (row) => (column === 0 ? nameOf(row) : row.cells[column].dataset.key);
  const compare =
    column === 0 ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const sign = order === "ascending" ? 1 : -1;
  // Undefined numbers come last in either order.
  view.sorted = rows
    .map((row) => [keyOf(row), row])
    .sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b))
    .map(([, row]) => row);
  showRows();
}

const arcs = findAll("#picture .edge[id^=arc]").map((element) => {
  const [, from, to] = element.id.split("-");
  return { element, from, to };
});

// Fades all but the nodes and their paths to the outcome. Without nodes, fades nothing.
function trace(nodes) {
  const outcomes = find("#picture").dataset.outcome.split(" ");
  const below = reached(
    nodes.map((node) => node.id),
    (id) => arcs.filter((arc) => arc.from === id).map((arc) => arc.to),
  );
  const above = reached(outcomes, (id) =>
    arcs.filter((arc) => arc.to === id).map((arc) => arc.from),
  );
  const isOnPath = (id) => below.has(id) && above.has(id);
  const traced = new Set(
    arcs.filter((arc) => isOnPath(arc.from) && isOnPath(arc.to)).map((arc) => arc.element),
  );
  for (const element of findAll("#picture .node, #picture .edge")) {
    const stays =
      nodes.includes(element) ||
      outcomes.includes(element.id) ||
      isOnPath(element.id) ||
      traced.has(element);
    element.classList.toggle("selected", nodes.includes(element));
    element.classList.toggle("traced", traced.has(element));
    element.classList.toggle("faded", nodes.length > 0 && !stays);
  }
}

function select(row) {
  view.selected = row;
  const ids = row?.dataset.nodes.split(" ") ?? [];
  const nodes = ids.map((id) => document.getElementById(id)).filter(Boolean);
  markSelectedRows();
  trace(nodes);
  find("#selection").hidden = !row;
  find("#locate").hidden = nodes.length === 0;
  if (!row) return;
  const [doing, seeing, change] = [...row.querySelectorAll("[data-key]")].map(
    (cell) => cell.textContent,
  );
  find("#selection span").textContent =
    `${nameOf(row)}: doing ${doing} (change ${change}), seeing ${seeing}.` +
    (nodes.length > 0 ? "" : " The picture leaves this variable out.");
}

document.addEventListener("click", ({ target }) => {
  const row = target.closest("tr[data-nodes]");
  const node = target.closest("#picture .node");
  const heading = target.closest("#all thead th");
  if (row) select(row.classList.contains("selected") ? null : row);
  if (node) select(rows.find((each) => each.dataset.nodes === node.id));
  if (heading) sortBy(heading);
});
find("#search").addEventListener("input", () => {
  view.limit = PAGE_ROWS;
  showRows();
});
find("#more").addEventListener("click", () => {
  view.limit *= 5;
  showRows();
});
find("#clear").addEventListener("click", () => select(null));
find("#locate").addEventListener("click", () => {
  find("#picture .selected").scrollIntoView({ block: "center", inline: "center" });
});
addEventListener("beforeprint", () => findAll("details").forEach((list) => (list.open = true)));

showRows();
