// Shows the cards as a network or as a list, and searches them. Cards are made when first shown.

// A list grows by this many cards, and a network of more opens as a list.
const PAGE_CARDS = 60;

class Stage {
  constructor(actions) {
    Object.assign(this, {
      actions,
      element: find("#stage"),
      made: new Map(),
      cards: [],
      limit: PAGE_CARDS,
    });
    find("#view").onchange = ({ target }) => this.setView(target.value);
    find("#search").oninput = () => {
      this.limit = PAGE_CARDS;
      this.search(0);
    };
    find("#search").addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.search(this.turn + 1),
    );
    find("#more").onclick = () => {
      const next = this.cards.length;
      this.limit *= 3;
      this.search(0);
      this.cards[next].element.focus();
    };
  }

  // Must come before anything else.
  show(now, before) {
    Object.assign(this, { now, before });
    for (const card of this.cards) card.show(now, before);
    this.map?.showCuts(now.scenario.forced);
  }

  open(isNarrow) {
    const fitsMap = nodes.length <= (hasOwnLayout(nodes) ? 3 * PAGE_CARDS : PAGE_CARDS);
    this.setView(fitsMap && !isNarrow ? "map" : "list");
  }

  setView(view) {
    this.element.className = view;
    this.element.scrollTop = 0;
    find(`#view [value=${view}]`).checked = true;
    if (view === "map") {
      for (const card of this.made.values())
        if (!this.map && card.unfold && !card.isFolded) card.toggleFold();
      this.place(nodes);
      this.map ??= new NetworkMap(this.cards, this.now.scenario.goal?.subjects[0]);
      this.map.showCuts(this.now.scenario.forced);
    }
    this.search(0);
  }

  place(shown) {
    this.cards = shown.map(
      (node) => this.made.get(node) ?? this.made.set(node, new Card(node, this.actions)).get(node),
    );
    for (const card of this.cards) card.show(this.now, this.before);
    const elements = new DocumentFragment();
    for (const { element } of this.cards) elements.append(element);
    find("#cards").replaceChildren(elements);
  }

  // A list keeps the matches. The network fades the rest, and goes to the match whose turn it is.
  search(turn) {
    const isMatch = searchTest();
    const textOf = (node) =>
      [node.name, node.caption, ...(node.states ?? []), ...(node.stateLabels ?? [])].join(" ");
    const matches = new Set(nodes.filter((node) => isMatch(textOf(node))));
    this.turn = turn;
    this.mark(null);
    if (this.map?.isShown) {
      for (const { node, element } of this.cards)
        element.classList.toggle("faded", !matches.has(node));
      if (!find("#search").value.trim() || matches.size === 0) return;
      const { id } = [...matches].sort((a, b) => isMatch(b.label) - isMatch(a.label))[
        turn % matches.size
      ];
      this.mark(id);
      return this.map.centre(id);
    }
    this.place([...matches].slice(0, this.limit));
    find("#count").textContent = showingText(this.cards.length, matches.size);
    find("#more").hidden = this.cards.length === matches.size;
  }

  mark(id) {
    for (const [node, { element }] of this.made) element.classList.toggle("found", node.id === id);
  }

  // Brings a variable's card into view, and gives it the focus.
  locate(id) {
    const node = variables[id];
    if (!this.cards.some((card) => card.node === node))
      this.place([node, ...this.cards.map((card) => card.node)]);
    const { element } = this.made.get(node);
    this.mark(id);
    if (this.map?.isShown) this.map.centre(id);
    else element.scrollIntoView({ block: "center" });
    element.focus({ preventScroll: true });
  }
}
