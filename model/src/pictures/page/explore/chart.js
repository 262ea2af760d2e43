// A table with a bar in each row, in the markup and the styles of the report's charts.

// A row has a `name`, a `remark`, `cells` and an `onclick`, with a `hint` on what that does. Its
// `bar` runs between two chances, and its `mark` stands at one.
function chart(goal, baseline, headings, rows) {
  const offsetOf = (chance) => goalChange(goal, baseline, chance);
  const offsets = rows
    .flatMap(({ bar, mark }) => [...bar, mark])
    .filter(Boolean)
    .map(offsetOf);
  const unit = largest(offsets.map(({ log }) => log));
  const scaled = ({ sign, log }) => (sign === 0 ? 0 : sign * Math.exp(log - unit));
  const [low, high] = [smallest([0, ...offsets.map(scaled)]), largest([0, ...offsets.map(scaled)])];
  const position = (chance) =>
    high > low ? (100 * (scaled(offsetOf(chance)) - low)) / (high - low) : 50;
  const markAt = (tag, chance) => chance && make(tag, { style: `left:${position(chance)}%` });
  const barOf = ({ bar, kind }) => {
    if (!bar.every(Boolean)) return null;
    const [from, to] = bar.map(position);
    const style = `left:${Math.min(from, to)}%;width:${Math.abs(to - from)}%`;
    return make(`i.bar.${kind ?? (to < from ? "falls" : "rises")}`, { style });
  };
  const rowOf = (row) =>
    make(
      "tr",
      { onclick: row.onclick },
      make(
        "th",
        { scope: "row" },
        make("button", { type: "button", title: row.hint }, row.name),
        row.remark && " ",
        row.remark && make("small", {}, row.remark),
      ),
      make(
        "td.plot",
        {},
        make("div", {}, markAt("i.baseline", baseline), barOf(row), markAt("i.seen", row.mark)),
      ),
      ...row.cells.map((cell) => make("td", {}, cell)),
    );
  const [first, ...others] = headings.map((heading) => make("th", { scope: "col" }, heading));
  const head = make("thead", {}, make("tr", {}, first, make("td.plot"), ...others));
  return make("table.chart", {}, head, make("tbody", {}, ...rows.map(rowOf)));
}
