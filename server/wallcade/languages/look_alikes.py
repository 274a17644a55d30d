"""Tells which names look the same.

Its table takes over 10 MB, so the kit does not import it: every process of ours loads the kit.
"""

import unicodedata
from functools import lru_cache

from confusable_homoglyphs.confusables import confusables_data

from wallcade.languages.typed_text import INVISIBLE


@lru_cache(maxsize=16384)
def looks(name: str) -> frozenset[str]:
    """Return forms of a name. Two names share one if they look the same, ignoring case.

    "Sam" shares one with "SAM", and with a "Sam" whose "a" is Cyrillic, but not with "Säm".
    """
    bare = INVISIBLE.sub("", unicodedata.normalize("NFKD", name))
    latin = "".join(map(_ascii_twin, bare))
    # "AIex" looks like "Alex" only in the case in which it was typed. The prefix keeps that form
    # apart from the case-folded ones.
    as_typed = f"\n{latin.replace('I', 'l')}"
    return frozenset({name.casefold(), latin.casefold(), as_typed} - {"", "\n"})


def _ascii_twin(character: str) -> str:
    twins = () if character.isascii() else confusables_data.get(character, ())
    return next((twin["c"] for twin in twins if twin["c"].isascii()), character)
