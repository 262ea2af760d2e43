// Places the cards. It runs in the browser because only that knows their sizes, and so that a page
// needs no Graphviz. Each box has a `width`, a `height`, its `parents` among the boxes, and perhaps
// its author's `position`. It gets the `x` and `y` of its top left corner, and a path for each arc.

const CARD_GAP = 18;
const ROW_GAP = 34;
const LANE_WIDTH = 9;

const average = (numbers) => numbers.reduce((a, b) => a + b, 0) / numbers.length;
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), -Infinity);
const smallest = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);

// Some tools write one position for every variable, which is no layout.
function hasOwnLayout(boxes) {
  const places = new Set(
    boxes.filter((box) => box.position).map(({ position }) => `${position.x} ${position.y}`),
  );
  return places.size > Math.max(1, boxes.length / 2);
}

function layOut(boxes) {
  if (hasOwnLayout(boxes)) placeAsAuthored(boxes);
  else placeInRows(boxes);
}

// Cards are larger than the author's nodes were, so the drawing is stretched until most have room.
// Those that still overlap another are moved down.
function placeAsAuthored(boxes) {
  const placed = boxes.filter((box) => box.position);
  const stretchFor = (a, b) =>
    Math.min(
      (a.width + 2 * CARD_GAP) / Math.abs(a.position.x - b.position.x),
      ((a.height + b.height) / 2 + ROW_GAP) / Math.abs(a.position.y - b.position.y),
    );
  const needs = placed.map((a) =>
    largest(placed.map((b) => stretchFor(a, b)).filter(Number.isFinite)),
  );
  const stretch = needs.sort((a, b) => a - b)[Math.floor(0.75 * (needs.length - 1))];
  for (const box of placed) {
    box.x = box.position.x * stretch - box.width / 2;
    box.y = box.position.y * stretch - box.height / 2;
  }
  const [left, bottom] = [
    smallest(placed.map((box) => box.x)),
    largest(placed.map((box) => box.y + box.height)),
  ];
  boxes
    .filter((box) => !box.position)
    .forEach((box, i) => {
      Object.assign(box, { x: left + (i % 6) * (box.width + CARD_GAP), y: bottom + ROW_GAP });
    });

  const settled = [];
  for (const box of [...boxes].sort((a, b) => a.y - b.y)) {
    const column = settled.filter((other) => Math.abs(other.x - box.x) < box.width + CARD_GAP / 2);
    box.y = largest([box.y, ...column.map((other) => other.y + other.height + CARD_GAP)]);
    settled.push(box);
  }
  for (const box of boxes)
    box.paths = box.parents.map((from) => `M${edgeToward(from, box)}L${edgeToward(box, from)}`);
}

// Where the line between two boxes' centres leaves the first.
function edgeToward(box, other) {
  const [[x, y], [toX, toY]] = [box, other].map((each) => [
    each.x + each.width / 2,
    each.y + each.height / 2,
  ]);
  const part = Math.min(box.width / 2 / Math.abs(toX - x), box.height / 2 / Math.abs(toY - y));
  return `${x + part * (toX - x)} ${y + part * (toY - y)}`;
}

// Causes above effects, after Sugiyama, Tagawa and Toda (1981). Rows are kept short enough for the
// whole to fit a screen, and the long arcs out of one box share a lane through the rows between.
function placeInRows(boxes) {
  const rows = rowsOf(boxes);
  for (const box of boxes) Object.assign(box, { above: [], below: [], lanes: [] });
  const tie = (upper, lower) => upper.below.push(lower) && lower.above.push(upper);
  for (const box of boxes) {
    for (const from of box.parents) {
      while (from.lanes.length < box.row - from.row - 1) {
        const lane = { width: 0, height: 0, above: [], below: [] };
        tie(from.lanes.at(-1) ?? from, lane);
        rows[from.row + from.lanes.push(lane)].push(lane);
      }
      tie(from.lanes[box.row - from.row - 2] ?? from, box);
    }
  }
  spreadRows(rows);

  let top = 0;
  for (const row of rows) {
    const bottom = top + largest(row.map((item) => item.height));
    for (const item of row) Object.assign(item, { y: top, bottom });
    top = bottom + ROW_GAP;
  }
  // A deep network leaves room at the sides, where its arcs are easier to follow.
  const width = largest(boxes.map((box) => box.centre + box.width / 2));
  const stretch = Math.min(1.4, Math.max(1, (1.1 * top) / width));
  for (const item of rows.flat()) {
    item.centre *= stretch;
    item.x = item.centre - item.width / 2;
  }
  for (const box of boxes) box.paths = box.parents.map((from) => pathThroughLanes(from, box));
}

// Gives each box its `row`, and returns the rows.
function rowsOf(boxes) {
  const longestRow = Math.max(4, Math.round(1.2 * Math.sqrt(boxes.length)));
  for (const box of boxes) Object.assign(box, { children: [], waiting: box.parents.length });
  for (const box of boxes) for (const parent of box.parents) parent.children.push(box);
  const order = boxes.filter((box) => box.waiting === 0);
  for (const box of order) {
    box.row = largest([-1, ...box.parents.map((parent) => parent.row)]) + 1;
    for (const child of box.children) if (--child.waiting === 0) order.push(child);
  }
  const grouped = () => {
    const rows = [];
    for (const box of boxes) (rows[box.row] ??= []).push(box);
    return rows.filter(Boolean);
  };
  const numbered = (rows) => {
    rows.forEach((row, number) => row.forEach((box) => (box.row = number)));
    return rows;
  };
  // Moves each box toward the side that has more of its arcs, as far as there is room.
  const shortenArcs = (room) => {
    const counts = numbered(grouped()).map((row) => row.length);
    for (const box of [...order].reverse().concat(order)) {
      const way = Math.sign(box.children.length - box.parents.length);
      const nearest =
        way > 0
          ? smallest(box.children.map(({ row }) => row))
          : largest(box.parents.map(({ row }) => row));
      let row = way === 0 ? box.row : nearest - way;
      while (row !== box.row && counts[row] >= room) row -= way;
      counts[box.row]--;
      counts[(box.row = row)]++;
    }
  };
  shortenArcs(Infinity);
  const pull = (box) => box.children.length - box.parents.length;
  const split = (row) => {
    const length = Math.ceil(row.length / Math.ceil(row.length / longestRow));
    row.sort((a, b) => pull(a) - pull(b));
    return Array.from({ length: Math.ceil(row.length / length) }, (_, i) =>
      row.slice(i * length, (i + 1) * length),
    );
  };
  numbered(grouped().flatMap(split));
  shortenArcs(longestRow);
  return numbered(grouped());
}

// Gives each item its `centre`. Sweeps up and down draw it toward its neighbours, and the sweep
// that leaves the arcs shortest is kept.
function spreadRows(rows) {
  const items = rows.flat();
  const sweeps = Math.min(40, Math.ceil(2e5 / items.length) + 3);
  const room = (item) => (item.width > 0 ? item.width + CARD_GAP : LANE_WIDTH);
  const width = largest(rows.map((row) => row.length * average(row.map(room))));
  for (const item of items) item.centre = width / 2;
  let best = { length: Infinity };
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const row of sweep % 2 === 0 ? rows : [...rows].reverse()) {
      for (const item of row) {
        const oneSide = sweep % 2 === 0 ? item.above : item.below;
        const neighbours =
          sweep % 8 < 4 && oneSide.length > 0 ? oneSide : [...item.above, ...item.below];
        if (neighbours.length > 0) item.centre = average(neighbours.map(({ centre }) => centre));
      }
      pack(
        row.sort((a, b) => a.centre - b.centre),
        room,
        width,
      );
    }
    const length = average(
      items.flatMap((item) => [
        0,
        ...item.above.map(({ centre }) => Math.abs(centre - item.centre)),
      ]),
    );
    if (length < best.length) best = { length, centres: items.map(({ centre }) => centre) };
  }
  items.forEach((item, i) => (item.centre = best.centres[i]));
}

// Moves the items of a row as little as keeps them apart and within `width`: those that would
// overlap move as one block.
function pack(row, room, width) {
  const blocks = [];
  let used = 0;
  for (const item of row) {
    item.packed = used + room(item) / 2;
    used += room(item);
    let block = { shift: item.centre - item.packed, count: 1 };
    while (blocks.length > 0 && blocks.at(-1).shift > block.shift) {
      const { shift, count } = blocks.pop();
      block = {
        shift: (shift * count + block.shift * block.count) / (count + block.count),
        count: count + block.count,
      };
    }
    blocks.push(block);
  }
  const shifts = blocks.flatMap(({ shift, count }) =>
    Array(count).fill(Math.min(Math.max(shift, 0), width - used)),
  );
  row.forEach((item, i) => (item.centre = item.packed + shifts[i]));
}

function pathThroughLanes(from, to) {
  const lanes = from.lanes.slice(0, to.row - from.row - 1);
  // An arc meets a box on the side that it comes from, which keeps the arrowheads apart.
  const portOf = (box, toward) =>
    box.centre + 0.42 * box.width * Math.tanh((toward.centre - box.centre) / 300);
  let [x, y] = [portOf(from, lanes[0] ?? to), from.bottom];
  let path = `M${x} ${from.y + from.height}V${y}`;
  for (const item of [...lanes, to]) {
    const next = item === to ? portOf(to, lanes.at(-1) ?? from) : item.centre;
    const [entry, exit] = item === to ? [item.y - 8, item.y] : [item.y, item.bottom];
    path += `C${x} ${(y + entry) / 2} ${next} ${(y + entry) / 2} ${next} ${entry}V${exit}`;
    [x, y] = [next, exit];
  }
  return path;
}
