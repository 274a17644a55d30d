"""xLights matrix and custom models, alone in an .xmodel or among the models of a show."""

import logging
import reprlib
from collections.abc import Iterator
from xml.parsers import expat

from wallcade_node.wiring.layout import Hints, Layout, check_count, from_numbers, whole
from wallcade_node.wiring.xlights_matrix import read_matrix
from wallcade_shared.mistakes import Mistake, suggest

MAX_DEPTH = 64
MAX_NAMED = 50  # models in a message
READABLE = ("Custom", "Matrix", "Horiz Matrix", "Vert Matrix")
KINDS_BY_TAG = {"custommodel": "Custom", "matrixmodel": "Matrix"}

log = logging.getLogger(__name__)

Model = dict[str, str]  # an element's attributes
Node = tuple[int, int, int, int]  # number from 1, row, column, layer


def read_model(text: str, hints: Hints) -> Layout:
    model = _choose(_models(text), hints.model)
    return _read_custom(model, hints) if model["DisplayAs"] == "Custom" else read_matrix(model)


def _read_custom(model: Model, hints: Hints) -> Layout:
    compressed = model.get("CustomModelCompressed", "").strip()
    found = _compressed(compressed) if compressed else _plain(model.get("CustomModel", ""))
    nodes = [node for node in found if node[0] > 0]
    if not nodes:
        raise Mistake("the model is empty: it places no LEDs.")
    numbers, rows, columns, layers = zip(*nodes, strict=True)
    width = max(_side(model, "CustomWidth", "parm1"), max(columns) + 1)
    height = max(_side(model, "CustomHeight", "parm2"), max(rows) + 1)
    if len(set(layers)) > 1 and not (hints.width and hints.height):
        raise Mistake(
            f"the model is 3D, with {len(set(layers))} layers. To show the picture through them "
            f"all, add --width {width} --height {height} (in a config, `width` and `height`).",
            on_page=f"the model is 3D, so give a width of {width} and a height of {height} to "
            "show the picture through all its layers.",
        )
    cells = [row * width + column for row, column in zip(rows, columns, strict=True)]
    return from_numbers(width, height, [number - 1 for number in numbers], cells)


def _models(text: str) -> list[Model]:
    """Every model, of any kind, each with a `name` and its kind in `DisplayAs`."""
    models: list[Model] = []
    depth = 0

    def enter(tag: str, attributes: Model) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise Mistake(f"its elements are nested deeper than the limit of {MAX_DEPTH}.")
        # A bare <model> with no kind only refers to a model, as in a view.
        if tag.endswith("model") and (tag != "model" or "DisplayAs" in attributes):
            kind = KINDS_BY_TAG.get(tag, tag.removesuffix("model"))
            models.append({"name": "", "DisplayAs": kind} | attributes)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_doctype(*_: object) -> None:
        raise Mistake(
            "it has a DOCTYPE, which can define entities. xLights writes none: remove it."
        )

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise Mistake(f"broken XML ({error}). Export the model from xLights again.") from error
    return models


def _choose(models: list[Model], name: str | None) -> Model:
    if name is not None:
        names = {model["name"] for model in models}
        if names and name not in names:
            raise Mistake(f"it has no model `{name}`. {suggest(name, names)}")
        models = [model for model in models if model["name"] == name]
    readable = [model for model in models if model["DisplayAs"] in READABLE]
    others = [model for model in models if model["DisplayAs"] not in READABLE]
    unread = f" These cannot be read: {_listed(others)}." if others else ""
    if not readable:
        raise Mistake(
            f"only an xLights matrix or custom model has a grid.{unread or ' It has none.'}"
        )
    if len(readable) > 1 and name is not None:
        raise Mistake(f"{len(readable)} models are named `{name}`. Rename one in xLights.")
    if len(readable) > 1:
        raise Mistake(
            f"it holds {len(models)} models. Name one with --model (in a config, `model`): "
            f"{_listed(readable)}.{unread}",
            on_page=f"it holds several models, so name one: {_listed(readable)}.",
        )
    if others:
        log.warning("Using the xLights model %s.%s", _listed(readable), unread)
    return readable[0]


def _listed(models: list[Model]) -> str:
    names = [f"`{model['name']}` ({model['DisplayAs']})" for model in models[:MAX_NAMED]]
    more = len(models) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")


def _side(model: Model, new_key: str, old_key: str) -> int:
    return whole(model.get(new_key) or model.get(old_key) or 0, f"`{new_key}` or `{old_key}`")


def _plain(text: str) -> Iterator[Node]:
    check_count(sum(map(text.rstrip(";| ").count, ",;|")) + 1, "cells")
    for layer, rows in enumerate(text.rstrip(";| ").split("|")):
        for row, cells in enumerate(rows.split(";")):
            for column, cell in enumerate(cells.split(",")):
                if cell.strip():
                    yield whole(cell, f"row {row + 1}, column {column + 1}"), row, column, layer


def _compressed(text: str) -> Iterator[Node]:
    check_count(text.rstrip(";").count(";") + 1, "cells")
    for entry in filter(str.strip, text.rstrip(";").split(";")):
        numbers = [whole(part, "each part of a node") for part in entry.split(",", 4)]
        if len(numbers) not in (3, 4) or min(numbers) < 0:
            raise Mistake(f"{reprlib.repr(entry)} in the model is not node,row,column.")
        number, row, column, layer = [*numbers, 0][:4]
        yield number, row, column, layer
