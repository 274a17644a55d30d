"""Compares what a player has typed with the answers that count."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

import regex
from rapidfuzz.distance import OSA

SLIP_EVERY_CHARS, MAX_SLIPS = 5, 2  # so that Iraq is not Iran, and Austria is not Australia
ARTICLES = ("the", "a", "an")
ACCENTS = re.compile("[\u0300-\u036f]")
EMOJI = regex.compile(r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\ufe0f\u200d]")
# Letters and signs that Unicode does not take apart, as they are typed on an English keyboard.
PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}
    | {"\u2212": "-", "\u2044": "/"}
)
HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")  # between letters, so not a minus sign
LAST_LETTER = re.compile(r"(?<= )[a-z]$")  # which tells vitamin C from vitamin D

UNITS = "one two three four five six seven eight nine"
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_NAMES = ["zero", *UNITS.split(), *TEENS.split()]
NUMBER_NAMES += [tens + unit for tens in TENS.split() for unit in ("", *UNITS.split())]
DIGITS = {name: str(number) for number, name in enumerate(NUMBER_NAMES)}
TENS_AND_UNIT = re.compile(rf"\b({'|'.join(TENS.split())}) ({'|'.join(UNITS.split())})\b")
WORD = re.compile(r"\w+")

# One point is always a decimal point. Points group digits only in 1.000.000 and in 1.000,5.
GROUPED = re.compile(
    r"""(?<![\d.,]) [1-9]\d{0,2}
    (?: (?:,\d\d)* (?:,\d{3})+ | (?:[ '\u2019]\d{3})+ | (?:\.\d{3}){2,} | \.\d{3}(?=,\d) )
    (?!\d)""",
    re.VERBOSE,
)
DECIMAL = re.compile(r"(?<![\d.,])(\d+|(?<!\w))[.,](\d+)(?![.,]?\d)")  # so not a date or a list
NUMBER = re.compile(r"(?:(?<!\w)-)?\d+(?:\.\d+)?")
# A Roman numeral follows a name, as in Henry VIII.
NUMERAL = re.compile(r"(?<= )[ivx]+(?!\S)|\b(?:hundred|thousand|[mb]illion|trillion)\b")


class Form(NamedTuple):
    """A text reduced to what is compared. Two texts match if they have a form in common."""

    letters: str
    numbers: tuple[str, ...]


class Reading(NamedTuple):
    as_spelled: Form  # makes "formulaone" match "Formula One"
    in_digits: Form  # makes "Formula 1" match "Formula One"
    numerals: tuple[str, ...]
    last_letter: str  # if it stands alone


class Answers:
    """Texts that count. `typed in answers` overlooks case, accents, spaces and punctuation."""

    def __init__(self, texts: Iterable[str]) -> None:
        if isinstance(texts, str):
            raise TypeError(f"Answers takes a list of texts, such as [{texts!r}].")
        self._readings = [_read(text) for text in texts]
        self._forms = {
            form for each in self._readings for form in (each.as_spelled, each.in_digits)
        }

    def __contains__(self, typed: str) -> bool:
        given = _read(typed)
        return given.as_spelled in self._forms or given.in_digits in self._forms

    def is_slip(self, typed: str) -> bool:
        """Whether this misses an answer by no more than a slip of the finger or two."""
        given = _read(typed)
        return typed not in self and any(_is_slip(given, wanted) for wanted in self._readings)

    def likeness(self, typed: str) -> float:
        """The share of letters that this has in common with the nearest answer, from 0 to 1."""
        letters = _read(typed).as_spelled.letters
        matchers = (SequenceMatcher(None, letters, r.as_spelled.letters) for r in self._readings)
        return max((matcher.ratio() for matcher in matchers), default=0.0)


def _is_slip(given: Reading, wanted: Reading) -> bool:
    letters, wanted_letters = given.in_digits.letters, wanted.in_digits.letters
    slips = min(len(wanted_letters) // SLIP_EVERY_CHARS, MAX_SLIPS)
    return (
        letters[:1] == wanted_letters[:1]
        and letters.endswith(wanted.last_letter)
        and given.in_digits.numbers == wanted.in_digits.numbers
        and given.numerals == wanted.numerals
        and OSA.distance(letters, wanted_letters) <= slips
    )


@lru_cache(maxsize=1024)
def _read(text: str) -> Reading:
    text = ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(PLAIN_LETTERS)
    words = _with_plain_numbers(EMOJI.sub("", text)).replace(" & ", " and ").rstrip(".!? ").split()
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    phrase = HYPHEN.sub(" ", " ".join(words))
    joined = TENS_AND_UNIT.sub(r"\1\2", phrase)
    in_digits = WORD.sub(lambda word: DIGITS.get(word[0], word[0]), joined)
    return Reading(
        _form(phrase, text),
        _form(in_digits, text),
        tuple(NUMERAL.findall(phrase)),
        "".join(LAST_LETTER.findall(phrase)),
    )


def _form(phrase: str, whole: str) -> Form:
    """A text that has nothing but punctuation or emoji is compared whole."""
    kept = "".join(c for c in phrase if c == "#" or unicodedata.category(c)[0] not in "PZ")
    return Form(kept or whole, tuple(NUMBER.findall(phrase)))


def _with_plain_numbers(text: str) -> str:
    """Each number is written in one way: ungrouped, with a point, and with no zeros to spare."""
    text = GROUPED.sub(lambda found: "".join(filter(str.isdigit, found[0])), text)
    return DECIMAL.sub(lambda found: f"{found[1] or 0}.{found[2]}".rstrip("0").rstrip("."), text)
