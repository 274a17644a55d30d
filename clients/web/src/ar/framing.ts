// Where on the screen a picture goes.

import type { Size } from "./tracking/gray";
import type { Quad } from "./tracking/homography";

interface Box extends Size {
  left: number;
  top: number;
}

/** A camera's picture fills the screen, unless that would enlarge it by more than this. */
const MAX_CROP = 1.35;
/** The part of the room that a still wall takes. */
const WALL_SHARE = 0.96;

/** People aim with the picture's middle, so that goes in the middle of `sight`, clear of thumbs. */
export function frameCamera(picture: Size, screen: Box, sight = screen): Box {
  const scales = [screen.width / picture.width, screen.height / picture.height];
  const scale = Math.min(Math.max(...scales), MAX_CROP * Math.min(...scales));
  return centred(picture, scale, [0.5, 0.5], sight);
}

/** Shows the whole wall, as large as fits, however small a part of the photo it is. */
export function frameWall(picture: Size, corners: Quad, room: Box): Box {
  const extent = (axis: 0 | 1) => {
    const along = corners.map((corner) => corner[axis]);
    const [least, most] = [Math.min(...along), Math.max(...along)];
    return { middle: (least + most) / 2, length: most - least };
  };
  const [x, y] = [extent(0), extent(1)];
  const scale = Math.min(
    room.width / (x.length * picture.width),
    room.height / (y.length * picture.height),
  );
  return centred(picture, scale * WALL_SHARE, [x.middle, y.middle], room);
}

function centred(picture: Size, scale: number, [x, y]: [number, number], room: Box): Box {
  const [width, height] = [picture.width * scale, picture.height * scale];
  const left = room.left + room.width / 2 - x * width;
  return { left, top: room.top + room.height / 2 - y * height, width, height };
}
