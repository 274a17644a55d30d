"""The query strings that the owner's lists share. Times are seconds since 1970."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_LISTED = 1000

Text = Annotated[str, Meta(max_length=200)]
Time = Annotated[float, Meta(ge=0, le=1e11)]


class Span(Struct, omit_defaults=True, forbid_unknown_fields=True):
    since: Time = 0
    until: Time = 1e11


class ListQuery(Span):
    game: Text | None = None
    before: Annotated[int, Meta(ge=1, le=2**53)] = 2**53  # list only ids below this, for paging
    limit: Annotated[int, Meta(ge=1, le=MAX_LISTED)] = 100
