"""Tells a rude name from an ordinary one.

A name is read in several ways: as typed, without accents, and with look-alike characters replaced
by letters. It is rude if any reading has a listed word as a whole word, or as part of a common
compound. Only the roots in `word_lists.py` count in the middle of a word, which is why Scunthorpe
and Cassandra pass.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from confusable_homoglyphs.confusables import confusables_data

from wallcade.languages import word_lists as lists

LEET = str.maketrans("0123456789@$!|+€£¢(µß", "oizeasgtbgasiitelccub")
STAND_INS = str.maketrans("lvq", "iug")  # letters that pass for others
CYRILLIC = str.maketrans("abcehkmoptxy036", "авсенкмортхуозб")
WORD = re.compile(r"[^\W\d_]+|\U0001f595")
STARRED = re.compile(r"[a-z]+\*[a-z*]+")
NUMBER = re.compile(r"(?<!\S)\d+(?!\S)")  # a number on its own is not read as letters
NUMBER_AT_END = re.compile(r"[\W\d_]+$")  # with any punctuation
DOUBLED = re.compile(r"(.)(?=\1)")  # each but the last of a run of one letter
LATIN_NAME = re.compile(r"(?:LATIN .*|SYMBOL )LETTER (?:SMALL CAPITAL )?(\w)\b")
CAMEL_CASE_GAP = re.compile(r"(?<=[a-z])(?=[A-Z])")
UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")  # kana, Han and Hangul
MIN_SPLIT_LETTERS = 6  # a shorter word may fall across a space by chance, as in "Ana L."
MIN_OWN_ROOT_LETTERS = 5  # an owner's word of this length counts in the middle of another


@lru_cache(maxsize=16384)  # enough for every name on the leaderboards
def is_rude(name: str, own_words: tuple[str, ...] = ()) -> bool:
    """Whether a name is rude. `own_words` are more words, which the owner has banned."""
    readings = _readings(name)
    words = {word for reading in readings for word in reading}
    wholes = {"".join(reading) for reading in readings}
    # Each run of consecutive words joined into one, and whether it was spelled letter by letter.
    runs = {run for reading in readings for run in _runs(reading)}
    joined = {run for run, _ in runs}
    meant = words | {run for run, spelt in runs if spelt or len(run) >= MIN_SPLIT_LETTERS}
    own, own_roots = _own(own_words)
    return (
        not lists.RUDE.isdisjoint(meant)
        or any(map(_is_compound, meant))
        or any(map(lists.ROOT.search, words))
        or any(map(lists.ROOT.fullmatch, joined))
        or any(map(_has_unspaced_root, wholes))
        or any(map(_is_starred, STARRED.findall(name.lower())))
        or not own.isdisjoint([*words, *joined, *map(lists.fold, [name, *name.split()])])
        or any(root in whole for root in own_roots for whole in wholes)
    )


@lru_cache(maxsize=16384)
def skeletons(name: str) -> frozenset[str]:
    """Return forms of a name. A name shares at least one of them with each of its respellings.

    The forms ignore case, accents, spaces, punctuation, doubled letters and a number at the end,
    and replace look-alike characters with the letters that they resemble.
    """
    bare = _unaccented(unicodedata.normalize("NFKC", name))
    spellings = set()
    for cased in (bare, bare.casefold()):
        latin = (cased if cased.isascii() else "".join(map(_latin, cased))).casefold()
        spellings |= {latin, latin.translate(LEET), NUMBER_AT_END.sub("", latin).translate(LEET)}
    letters = ("".join(WORD.findall(spelling.translate(STAND_INS))) for spelling in spellings)
    found = {DOUBLED.sub("", each) for each in letters}
    return frozenset(found - {""} or ["".join(bare.split())])


def _is_compound(word: str) -> bool:
    """Whether this is a listed word with a common prefix or suffix."""
    if word in lists.ORDINARY or not (
        word.startswith(lists.PREFIXES) or word.endswith(lists.SUFFIXES)
    ):
        return False
    starts = [0, *(len(prefix) for prefix in lists.PREFIXES if word.startswith(prefix))]
    ends = [len(word), *(-len(suffix) for suffix in lists.SUFFIXES if word.endswith(suffix))]
    cores = {word[start:end] for start in starts for end in ends} - {word}
    return not lists.CORES.isdisjoint(cores)


def _has_unspaced_root(text: str) -> bool:
    parts = (text[start:end] for end in range(len(text) + 1) for start in range(end))
    return bool(UNSPACED.search(text)) and not lists.UNSPACED_ROOTS.isdisjoint(parts)


def _is_starred(word: str) -> bool:
    return any(
        len(word) == len(rude) and all(a in (b, "*") for a, b in zip(word, rude, strict=True))
        for rude in lists.OFTEN_STARRED
    )


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    for start, run in enumerate(words):
        for count, word in enumerate(words[start + 1 :], 2):
            run += word
            yield run, len(run) == count


def _readings(name: str) -> set[tuple[str, ...]]:
    typed = unicodedata.normalize("NFKC", name)
    bare = _unaccented(typed)
    latin = NUMBER.sub("", "".join(map(_latin, bare)))
    spellings = {
        typed.casefold(),
        bare.casefold(),
        latin.casefold(),
        CAMEL_CASE_GAP.sub(" ", latin).lower(),
    }
    leet = re.sub(r"(?<=[a-z])I", "l", latin).lower().translate(LEET)
    spellings |= {leet, leet.translate(STAND_INS), latin.lower().replace("1", "l").translate(LEET)}
    spellings.add(re.sub(r"[\d!]+$", "", latin).casefold().translate(LEET))
    if re.search("[\u0400-\u04ff]", typed):
        spellings.add(typed.lower().translate(CYRILLIC))
    for spelling in list(spellings):  # shorten letters that are repeated many times
        spellings |= {re.sub(r"(.)\1{2,}", kept, spelling) for kept in (r"\1", r"\1\1")}
    return {tuple(WORD.findall(spelling)) for spelling in spellings}


def _unaccented(text: str) -> str:
    """Remove accents and invisible characters. Kana keep their marks, which change the letter."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text)
    kept = (c for c in letters if UNSPACED.match(c) or unicodedata.category(c) not in ("Mn", "Cf"))
    return unicodedata.normalize("NFC", "".join(kept))


@lru_cache(maxsize=4096)
def _latin(character: str) -> str:
    """Return the Latin letter that a character or its capital resembles, or else the character."""
    if character.isascii():
        return character
    if named := LATIN_NAME.search(unicodedata.name(character, "")):
        return named[1].lower()
    for form in (character, character.upper()):
        for twin in confusables_data.get(form, ()):
            if twin["c"].isascii() and twin["c"].isalpha():
                return str(twin["c"]).lower()
    return character


@lru_cache(maxsize=1)
def _own(words: tuple[str, ...]) -> tuple[frozenset[str], list[str]]:
    folded = {lists.fold(form) for word in words for form in (word, _unaccented(word))} - {""}
    roots = [word for word in folded if len(word) >= MIN_OWN_ROOT_LETTERS or UNSPACED.match(word)]
    return frozenset(folded), roots
