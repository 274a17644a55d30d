// Where displays may stand beside each other, in wall pixels.

export type Size = readonly [width: number, height: number];
export type Tile = readonly [x: number, y: number, width: number, height: number];
type Axis = 0 | 1;

/** The far corner of the box around these tiles. */
export function extent(tiles: readonly Tile[]): Size {
  const far = (axis: Axis) => Math.max(0, ...tiles.map((tile) => end(tile, axis)));
  return [far(0), far(1)];
}

/** The same arrangement, moved so that it starts at the wall's top left. */
export function packed(tiles: readonly Tile[]): Tile[] {
  const near = (axis: Axis) => Math.min(...tiles.map((tile) => tile[axis]));
  return tiles.map((tile) => at(tile, tile[0] - near(0), tile[1] - near(1)));
}

export function at(tile: Tile, x: number, y: number): Tile {
  return [x, y, tile[2], tile[3]];
}

/** The tile on whole pixels, in line with any edge of the others that is within `reach`. */
export function snapped(tile: Tile, others: readonly Tile[], reach: number): Tile {
  const snap = (axis: Axis) => {
    const near = stops(tile, others, axis).filter((stop) => Math.abs(stop - tile[axis]) <= reach);
    return least(near, (stop) => Math.abs(stop - tile[axis])) ?? Math.round(tile[axis]);
  };
  return at(tile, snap(0), snap(1));
}

/** The nearest place to this one that covers no other tile. */
export function clear(tile: Tile, others: readonly Tile[]): Tile {
  const along = (axis: Axis) => [...new Set([tile[axis], ...stops(tile, others, axis)])];
  const places = along(0).flatMap((x) => along(1).map((y) => at(tile, x, y)));
  const free = places.filter((place) => !others.some((other) => overlap(place, other)));
  return least(free, ([x, y]) => Math.hypot(x - tile[0], y - tile[1])) ?? tile;
}

/** All the tiles after one is dropped at `place`. If it lands on one of its size, the two swap. */
export function dropped(tiles: readonly Tile[], index: number, place: Tile): Tile[] {
  const from = tiles[index] ?? place;
  const middle: Tile = [place[0] + place[2] / 2, place[1] + place[3] / 2, 0, 0];
  const others = tiles.filter((_, n) => n !== index);
  const twin = others.find(
    (other) => overlap(middle, other) && other[2] === from[2] && other[3] === from[3],
  );
  const to = twin ?? clear(place, others);
  return tiles.map((tile, n) => (n === index ? to : tile === twin ? from : tile));
}

/** The next place in this direction where the tile is in line with another and covers none. */
export function stepped(tile: Tile, others: readonly Tile[], axis: Axis, sign: 1 | -1): Tile {
  const ahead = stops(tile, others, axis)
    .filter((stop) => (stop - tile[axis]) * sign > 0)
    .map((stop) => (axis ? at(tile, tile[0], stop) : at(tile, stop, tile[1])))
    .filter((place) => !others.some((other) => overlap(place, other)));
  return least(ahead, (place) => place[axis] * sign) ?? tile;
}

/** Where the tile may start along an axis so that one of its edges is in line with another's. */
function stops(tile: Tile, others: readonly Tile[], axis: Axis): number[] {
  const length = end(tile, axis) - tile[axis];
  const edges = others.flatMap((other) => [other[axis], end(other, axis)]);
  return edges.flatMap((edge) => [edge, edge - Math.round(length)]);
}

function end(tile: Tile, axis: Axis): number {
  return axis ? tile[1] + tile[3] : tile[0] + tile[2];
}

function overlap(a: Tile, b: Tile): boolean {
  return meet(a, b, 0) && meet(a, b, 1);
}

function meet(a: Tile, b: Tile, axis: Axis): boolean {
  return a[axis] < end(b, axis) && b[axis] < end(a, axis);
}

function least<Item>(items: readonly Item[], cost: (item: Item) => number): Item | undefined {
  return items.length ? items.reduce((a, b) => (cost(b) < cost(a) ? b : a)) : undefined;
}
