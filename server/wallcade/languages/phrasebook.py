"""Loads translations, and translates English sentences. `ui/words.ts` does so in the pages."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count
from pathlib import Path

import msgspec

from wallcade_shared import config
from wallcade_shared.mistakes import Mistake

FOLDER = Path(__file__).parent
ENGLISH = "en"
TRANSLATED = tuple(sorted(path.stem for path in FOLDER.glob("*.toml")))
LANGUAGES = (ENGLISH, *TRANSLATED)
GAP = re.compile(r"\{(\d?)\}")  # a placeholder; {2} stands for the second value
GIVEN_NAME = re.compile(r"(\w+) (\w+)( \d+)?")

Sentences = dict[str, str]  # translations, by their English
Translations = Mapping[str, Sentences]  # by language


class NameWords(msgspec.Struct, frozen=True):
    """Translations of the two words in visitors' generated names, keyed by the English word."""

    adjectives: dict[str, list[str]] = {}  # a form for each gender, or one for all
    animals: dict[str, tuple[str, int]] = {}  # each with its gender, as an index of those forms


class Phrasebook:
    """One language: the built-in file, and what the games add to it."""

    def __init__(self, language: str = ENGLISH, of_games: Iterable[Translations] = ()) -> None:
        self.built_in = {} if language == ENGLISH else _built_in(language)
        self.names = NameWords() if language == ENGLISH else _name_words(language)
        self.of_games: Sentences = {}
        for translations in of_games:
            self.of_games |= translations.get(language, {})
        self.sentences = self.of_games | self.built_in

    def say(self, english: str, *values: object) -> str:
        return fill(self.sentences.get(english, english), *values)

    def name(self, name: str) -> str:
        """Translate a generated name such as "Bold Badger 2". Any other name is left as it is."""
        found = GIVEN_NAME.fullmatch(name)
        if not (found and found[1] in self.names.adjectives and found[2] in self.names.animals):
            return name
        forms, (animal, gender) = self.names.adjectives[found[1]], self.names.animals[found[2]]
        return fill(forms[gender % len(forms)], animal) + (found[3] or "")

    def translate(self, text: str) -> str:
        """Translate a sentence whose placeholders are already filled, by the longest match."""
        if text in self.sentences:
            return self.sentences[text]
        for english in sorted(self.sentences, key=len, reverse=True):
            parts = english.split("{}")
            may_fit = len(parts) > 1 and all(part in text for part in parts)
            if may_fit and (found := re.fullmatch("(.+?)".join(map(re.escape, parts)), text)):
                return self.say(english, *map(self.say, found.groups()))
        return text


def fill(sentence: str, *values: object) -> str:
    if not values:
        return sentence
    places = count(1)
    return GAP.sub(lambda gap: str(values[int(gap[1] or next(places)) - 1]), sentence)


def read(path: Path) -> Sentences:
    sentences = config.read_toml(path)
    for english, translated in sentences.items():
        if not isinstance(translated, str) or not translated.strip():
            raise Mistake(f'{path}: `{english}`: write each line as "English" = "translation".')
        gaps, places = english.count("{}"), count(1)
        used = [int(place or next(places)) for place in GAP.findall(translated)]
        if not all(1 <= place <= gaps for place in used):
            raise Mistake(
                f"{path}: `{english}`: the translation has a gap that the English lacks. "
                "Use no more {} than the English has."
            )
    return sentences


@cache
def _name_words(language: str) -> NameWords:
    return msgspec.convert(config.read_toml(FOLDER / "given_names" / f"{language}.toml"), NameWords)


@cache
def _built_in(language: str) -> Sentences:
    return read(FOLDER / f"{language}.toml")
