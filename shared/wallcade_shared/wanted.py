"""Says what value a type wants, in a sentence for someone who fills in a form."""

from collections.abc import Sequence

from msgspec import inspect

MAX_NAMED_CHOICES = 14


def wanted(kinds: Sequence[inspect.Type]) -> str:
    """A sentence that asks for a value of any of these types."""
    phrases = dict.fromkeys(filter(None, map(_phrase, kinds)))
    return f"give {', or '.join(phrases)}." if phrases else "this value cannot be used."


def one_of(choices: Sequence[object]) -> str:
    if len(choices) > MAX_NAMED_CHOICES:
        return "one of the choices"
    *most, last = map(str, choices)
    return f"{', '.join(most)} or {last}" if most else last


def _phrase(kind: inspect.Type) -> str | None:
    match kind:
        case inspect.IntType():
            return ("an even number" if kind.multiple_of == 2 else "a whole number") + _range(kind)
        case inspect.FloatType():
            return "a number" + _range(kind)
        case inspect.StrType():
            return "text" + _length(kind, "characters")
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType():
            return one_of(kind.values)
        case inspect.TupleType():
            return f"a list of {len(kind.item_types)} items"
        case inspect.CollectionType():
            return "a list" + _length(kind, "items")
        case inspect.StructType() | inspect.DictType():
            return "a JSON object"
    return None


def _range(kind: inspect.IntType | inspect.FloatType) -> str:
    is_whole = isinstance(kind, inspect.IntType)
    most = kind.lt - 1 if is_whole and kind.lt is not None else kind.le
    if kind.gt is not None:
        return f" above {kind.gt:.10g}" + (f", up to {most:.10g}" if most is not None else "")
    if kind.ge is None:
        return f" of at most {most:.10g}" if most is not None else ""
    return f" of {kind.ge:.10g} or more" if most is None else f" from {kind.ge:.10g} to {most:.10g}"


def _length(kind: inspect.StrType | inspect.CollectionType, things: str) -> str:
    least, most = kind.min_length, kind.max_length
    if most is None:
        return " that is not empty" if least else ""
    if least == most:
        return f" of {most} {things}"
    return f" of {least} to {most} {things}" if least else f" of at most {most} {things}"
