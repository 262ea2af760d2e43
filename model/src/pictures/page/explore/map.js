// The network as a drawing that can be dragged and zoomed.

// The network opens at the first scale or more, where it can just be read. A card that is sought is
// shown at the second or more.
const OPENING_SCALE = 0.55;
const SOUGHT_SCALE = 0.8;
// Below this, digits are under seven pixels high, and cards show their bars without them.
const DISTANT_SCALE = 0.5;

class NetworkMap {
  // The cards must be on the stage, in the look that they have on the map. If they do not all fit,
  // it opens on the node `first`.
  constructor(cards, first = 0) {
    this.stage = find("#stage");
    const sizes = cards.map(({ element }) => ({
      width: element.offsetWidth,
      height: element.offsetHeight,
    }));
    this.boxes = new Map(
      cards.map(({ node }, i) => [node.id, { ...sizes[i], position: node.position }]),
    );
    for (const { node } of cards)
      this.boxes.get(node.id).parents = node.parents.map((id) => this.boxes.get(id));
    layOut([...this.boxes.values()]);

    this.arcs = cards.flatMap(({ node, element }) => {
      const { x, y, paths } = this.boxes.get(node.id);
      element.style.cssText = `--x:${Math.round(x)}px;--y:${Math.round(y)}px`;
      element.onpointerenter = () => this.trace(node.id);
      element.onpointerleave = () => this.trace(null);
      element.addEventListener(
        "focusin",
        ({ target }) => target.matches(":focus-visible") && this.reveal(target),
      );
      return paths.map((d, i) => {
        const path = find("#arcs g").appendChild(
          document.createElementNS(find("#arcs").namespaceURI, "path"),
        );
        path.setAttribute("d", d);
        return { path, from: node.parents[i], to: node.id };
      });
    });
    this.listen();
    this.fit(OPENING_SCALE, this.boxes.get(first));
  }

  get isShown() {
    return this.stage.classList.contains("map");
  }

  showCuts(forced) {
    for (const { path, to } of this.arcs) path.classList.toggle("cut", forced.has(to));
  }

  trace(id) {
    for (const { path, from, to } of this.arcs)
      path.classList.toggle("traced", from === id || to === id);
  }

  // The drawing's point (0, 0) is at (x, y) on the stage.
  moveTo(x, y, scale = this.scale) {
    Object.assign(this, { x, y, scale });
    find("#sheet").classList.toggle("distant", scale < DISTANT_SCALE);
    find("#sheet").style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  // Shows the whole, or if that takes less than `least`, as much as it can around one box.
  fit(least = 0, around = null) {
    const MARGIN = 20;
    const boxes = [...this.boxes.values()].flatMap((box) => [box, ...(box.lanes ?? [])]);
    const [left, right] = [
      smallest(boxes.map((box) => box.x)),
      largest(boxes.map((box) => box.x + box.width)),
    ];
    const [top, bottom] = [
      smallest(boxes.map((box) => box.y)),
      largest(boxes.map((box) => box.y + box.height)),
    ];
    const { clientWidth, clientHeight } = this.stage;
    const whole = Math.min(
      1.25,
      (clientWidth - 2 * MARGIN) / (right - left),
      (clientHeight - 2 * MARGIN) / (bottom - top),
    );
    const scale = Math.max(whole, least);
    const offset = (room, low, high, wanted) => {
      const slack = Math.max(0, (high - low) / 2 - (room / 2 - MARGIN) / scale);
      const middle = (low + high) / 2;
      return (
        room / 2 - scale * Math.min(middle + slack, Math.max(middle - slack, wanted ?? middle))
      );
    };
    this.leastScale = Math.min(whole / 2, 0.2);
    this.moveTo(
      offset(clientWidth, left, right, around?.x),
      offset(clientHeight, top, bottom, around?.y),
      scale,
    );
  }

  // The stage's point (x, y) stays where it is.
  zoom(factor, x = this.stage.clientWidth / 2, y = this.stage.clientHeight / 2) {
    const scale = Math.min(3, Math.max(this.leastScale, this.scale * factor));
    this.moveTo(
      x + ((this.x - x) * scale) / this.scale,
      y + ((this.y - y) * scale) / this.scale,
      scale,
    );
  }

  centre(id) {
    const { x, y, width, height } = this.boxes.get(id);
    const scale = Math.max(this.scale, SOUGHT_SCALE);
    const { clientWidth, clientHeight } = this.stage;
    this.moveTo(
      clientWidth / 2 - scale * (x + width / 2),
      clientHeight / 2 - scale * (y + height / 2),
      scale,
    );
  }

  // Pans just far enough to show an element.
  reveal(element) {
    if (!this.isShown) return;
    const [inner, outer] = [element, this.stage].map((each) => each.getBoundingClientRect());
    const shift = (low, high) =>
      Math.max(0, outer[low] + 30 - inner[low]) + Math.min(0, outer[high] - 30 - inner[high]);
    this.moveTo(this.x + shift("left", "right"), this.y + shift("top", "bottom"));
  }

  listen() {
    const on = (type, handle) =>
      this.stage.addEventListener(type, (event) => this.isShown && handle(event), {
        passive: false,
      });
    const pointOf = ({ clientX, clientY }) => {
      const { left, top } = this.stage.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    const pointers = new Map();
    on(
      "pointerdown",
      (event) => event.button === 0 && pointers.set(event.pointerId, pointOf(event)),
    );
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, (event) => pointers.delete(event.pointerId));
    on("pointermove", (event) => {
      const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
      const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
      // A hand that shakes a little still clicks. Once the stage has the pointer, no card gets a
      // click.
      if (!from || event.buttons === 0) return;
      if (!this.stage.hasPointerCapture(event.pointerId) && distance(from, to) < 6) return;
      this.stage.setPointerCapture(event.pointerId);
      const other = [...pointers.values()].find((point) => point !== from);
      pointers.set(event.pointerId, to);
      if (other) this.zoom(distance(to, other) / distance(from, other) || 1, other.x, other.y);
      else this.moveTo(this.x + to.x - from.x, this.y + to.y - from.y);
    });
    on("wheel", (event) => {
      event.preventDefault();
      const { x, y } = pointOf(event);
      // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 30);
      this.zoom(Math.exp(-pixels / (event.ctrlKey ? 120 : 600)), x, y);
    });
    on("keydown", (event) => {
      const step = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[
        event.key
      ];
      if (!step || event.target !== this.stage) return;
      event.preventDefault();
      this.moveTo(this.x + 60 * step[0], this.y + 60 * step[1]);
    });
    find("#zoom-in").onclick = () => this.zoom(1.3);
    find("#zoom-out").onclick = () => this.zoom(1 / 1.3);
    find("#fit").onclick = () => this.fit();
  }
}
