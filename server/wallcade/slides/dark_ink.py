"""Turns black lettering on a transparent background white, so that it shows on a dark wall."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

BLACK_LEVEL = 64  # of 255; ink that is no brighter than this cannot be read
CLEAR_LEVEL = 128  # of 255: a pixel that is less opaque is part of the background
# A shape with more colour than this along its edge stays black. An outline has colour along half of
# its edge, and lettering on a badge has it along all of its edge.
MAX_COLORED_EDGE_SHARE = 0.25


def lit(image: Image.Image) -> Image.Image:
    """Return the image with white for each black shape that borders transparency, not colour."""
    pixels = np.array(image)
    alpha = pixels[..., 3]
    if alpha.min() >= CLEAR_LEVEL:
        return image
    is_dark = (alpha > 0) & (pixels[..., :3].max(axis=2) <= BLACK_LEVEL)
    shapes = _label_shapes(is_dark)
    clear = _edge_lengths(shapes, ~is_dark & (alpha < CLEAR_LEVEL))
    colored = _edge_lengths(shapes, ~is_dark & (alpha >= CLEAR_LEVEL))
    stands_alone = colored < MAX_COLORED_EDGE_SHARE * (clear + colored)
    pixels[is_dark & stands_alone[shapes], :3] = 255
    return Image.fromarray(pixels)


def _label_shapes(mask: NDArray[np.bool_]) -> NDArray[np.int32]:
    """Label each connected shape in the mask with its own number. Other pixels get 0."""
    starts = mask.copy()
    starts[:, 1:] &= ~mask[:, :-1]
    runs = np.cumsum(starts, dtype=np.int32).reshape(mask.shape) * mask
    meets = mask[:-1] & mask[1:] & (starts[:-1] | starts[1:])
    above, below = runs[:-1][meets], runs[1:][meets]
    roots = np.arange(runs.max() + 1, dtype=np.int32)
    while (roots[above] != roots[below]).any():
        pairs = np.stack([roots[above], roots[below]])
        np.minimum.at(roots, pairs.max(axis=0), pairs.min(axis=0))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return roots[runs]


def _edge_lengths(shapes: NDArray[np.int32], beside: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return, for each shape, the length of its edge that runs along the pixels in `beside`."""
    touching = (
        shapes[1:][beside[:-1]],
        shapes[:-1][beside[1:]],
        shapes[:, 1:][beside[:, :-1]],
        shapes[:, :-1][beside[:, 1:]],
    )
    return np.bincount(np.concatenate(touching), minlength=shapes.max() + 1)
