"""Cleans the names and other short texts that visitors type."""

import unicodedata

import regex

from wallcade_shared.mistakes import Mistake
from wallcade_shared.protocol import MAX_NAME_CHARS

MAX_MARKS_PER_CHAR = 4  # on average, so that stacked accents cannot overlap other lines
MAX_CODE_POINTS_PER_CHAR = 10  # on average; the longest emoji has this many
MAX_TYPED_CHARS = 2000  # longer than any valid text, so the rest need not be read

# Letters and signs that are drawn as a gap, such as the Hangul filler and the empty Braille cell.
GAPS = regex.compile(r"[\u115f\u1160\u2800\u3164\uffa0\ufffc\U0001d159]")
INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Co}\p{Cs}]")
# Invisible characters that are kept, because they are part of how something visible is spelled.
SPELLINGS = (
    r"(?<=\U0001f3f4)[\U000e0061-\U000e007a]{4,6}\U000e007f",  # the flag of a region, such as Wales
    r"(?<=[\p{L}\p{N}\p{P}\p{S}])(?<![A-Za-z])\p{Variation_Selector}",
    r"(?<=[\p{L}\p{M}\p{S}])(?<!\p{ASCII})[\u200c\u200d]",  # joiners, as in Persian and in emoji
)
SPELLING_OR_INVISIBLE = regex.compile(f"({'|'.join(SPELLINGS)})|{INVISIBLE.pattern}")
CHARACTER = regex.compile(r"\X")  # a grapheme cluster, so a flag or a family emoji counts as one
MARK = regex.compile(r"\p{M}")
VISIBLE = regex.compile(r"[^\p{M}\p{Cf}\s]")


def tidy(typed: str) -> str:
    """Normalize spaces and accents, and remove characters that could rearrange a page or a log."""
    spaced = " ".join(GAPS.sub(" ", typed[:MAX_TYPED_CHARS]).split())
    visible = SPELLING_OR_INVISIBLE.sub(r"\1", spaced)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def clean(typed: str, max_chars: int = MAX_NAME_CHARS) -> str:
    """Tidy a text, and return "" if nothing in it is visible.

    Raises Mistake if it is too long, or has too many stacked accents.
    """
    text = tidy(typed)
    count = len(CHARACTER.findall(text))
    if (
        count > max_chars
        or len(text) > MAX_CODE_POINTS_PER_CHAR * max_chars
        or len(MARK.findall(text)) > MAX_MARKS_PER_CHAR * count
    ):
        raise Mistake(f"a name may have at most {max_chars} characters")
    return text if VISIBLE.search(text) else ""
