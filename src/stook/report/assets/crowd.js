const CELL = 120; // pixels

/** Boxes that do not overlap, filed in a grid. Each is a centre and a size. */
export class Crowd {
  #cells = new Map();
  boxes = new Set();

  *#cellsOf({ x, y, width, height }) {
    for (let column = Math.floor((x - width / 2) / CELL); column * CELL <= x + width / 2; column++) {
      for (let row = Math.floor((y - height / 2) / CELL); row * CELL <= y + height / 2; row++) {
        const key = column * 65536 + row;
        yield this.#cells.get(key) ?? this.#cells.set(key, []).get(key);
      }
    }
  }

  /** Adds a box if there is room for it. */
  admits(box) {
    const cells = [...this.#cellsOf(box)];
    const isInTheWay = (other) =>
      this.boxes.has(other) &&
      2 * Math.abs(box.x - other.x) < box.width + other.width &&
      2 * Math.abs(box.y - other.y) < box.height + other.height;
    if (cells.some((cell) => cell.some(isInTheWay))) return false;
    for (const cell of cells) cell.push(box);
    this.boxes.add(box);
    return true;
  }
}
