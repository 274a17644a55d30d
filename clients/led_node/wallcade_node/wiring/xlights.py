"""Reads an .xmodel or a whole xLights show, and chooses the models that an output lights."""

import logging
from xml.parsers import expat

from wallcade_node.wiring.layout import Hints, Layout
from wallcade_node.wiring.xlights_grids import read_custom, read_matrix
from wallcade_node.wiring.xlights_model import Model
from wallcade_node.wiring.xlights_props import PLACERS
from wallcade_node.wiring.xlights_show import lay_out_prop, lay_out_together
from wallcade_shared.mistakes import Mistake, suggest

MAX_DEPTH = 64
MAX_NAMED = 50  # models in a message
MAX_TOGETHER = 500  # models and groups on one output
GROUP = "ModelGroup"
KINDS_BY_TAG = {f"{kind.replace(' ', '').lower()}model": kind for kind in PLACERS}
KINDS_BY_TAG["modelGroup"] = GROUP

log = logging.getLogger(__name__)


def read_model(text: str, hints: Hints) -> Layout:
    show = _models(text)
    chosen = _named(show, hints.model) if hints.model and show else [_only_model(show)]
    size = (hints.width, hints.height) if hints.width and hints.height else None
    if len(chosen) > 1:
        return lay_out_together(chosen, show, size)
    if chosen[0].kind == "Custom":
        return read_custom(chosen[0], flatten=size is not None)
    if chosen[0].kind in ("Matrix", "Tree"):
        return read_matrix(chosen[0])
    return lay_out_prop(chosen[0], size)


def _models(text: str) -> list[Model]:
    """Every model and group, each with a `name` and its kind in `DisplayAs`."""
    models: list[Model] = []
    depth = 0

    def enter(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise Mistake(f"its elements are nested deeper than the limit of {MAX_DEPTH}.")
        # A bare <model> with no kind only refers to a model, as in a view.
        if tag == "modelGroup" or (
            tag.endswith("model") and (tag != "model" or "DisplayAs" in attributes)
        ):
            kind = KINDS_BY_TAG.get(tag, tag.removesuffix("model"))
            models.append(Model({"name": "", "DisplayAs": kind} | attributes))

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


def _named(show: list[Model], names: str) -> list[Model]:
    """The models that these names stand for, each once. A group stands for its members."""
    by_name: dict[str, list[Model]] = {}
    for model in show:
        by_name.setdefault(model.name, []).append(model)
    waiting = [names] if names in by_name else _split(names)
    found: dict[str, Model] = {}
    for name in waiting:  # the loop appends each group's members to this list
        if name in found:
            continue
        if name not in by_name:
            if name.partition("/")[0] in by_name:
                raise Mistake(f"`{name}` is a submodel. Name whole models, or a group of them.")
            raise Mistake(f"it has no model `{name}`. {suggest(name, set(by_name))}")
        if len(by_name[name]) > 1:
            raise Mistake(f"{len(by_name[name])} models are named `{name}`. Rename one in xLights.")
        if len(found) == MAX_TOGETHER:
            raise Mistake(f"an output is limited to {MAX_TOGETHER} models and groups.")
        found[name] = by_name[name][0]
        if found[name].kind == GROUP:
            waiting += _split(found[name].text("models"))
    models = [model for model in found.values() if model.kind != GROUP]
    if others := [model for model in models if model.kind not in PLACERS]:
        raise _unreadable(others)
    if not models:
        raise Mistake(f"`{names}` holds no models.")
    return models


def _split(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def _only_model(show: list[Model]) -> Model:
    """The default model: the only matrix or custom model, or else the only one that can be read."""
    models = [model for model in show if model.kind != GROUP]
    readable = [model for model in models if model.kind in PLACERS]
    if not readable:
        raise _unreadable(models)
    likely = [model for model in readable if model.kind in ("Matrix", "Custom")] or readable
    if len(likely) > 1:
        choices = _listed(readable + [model for model in show if model.kind == GROUP])
        others = [model for model in models if model.kind not in PLACERS]
        raise Mistake(
            f"it holds {len(models)} models. Name one, or several with commas between them, with "
            f"--model (in a config, `model`): {choices}."
            + (f" These cannot be read: {_listed(others)}." if others else ""),
            on_page=f"it holds several models, so name one, or several with commas: {choices}.",
        )
    if others := [model for model in models if model is not likely[0]]:
        log.warning(
            "Using the xLights model %s, and leaving out %s.", *map(_listed, (likely, others))
        )
    return likely[0]


def _unreadable(models: list[Model]) -> Mistake:
    found = f"These cannot be read: {_listed(models)}." if models else "It has none."
    return Mistake(f"an xLights model should be one of {', '.join(PLACERS)}. {found}")


def _listed(models: list[Model]) -> str:
    names = [f"`{model.name}` ({model['DisplayAs']})" for model in models[:MAX_NAMED]]
    more = len(models) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")
