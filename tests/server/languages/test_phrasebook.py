"""The language files, and those that games bring."""

import pytest

from tests.support.sentences import wanted
from wallcade.languages.phrasebook import TRANSLATED, Phrasebook, fill, read
from wallcade.languages.rude_names import is_rude
from wallcade.wall.given_names import ADJECTIVES, ANIMALS
from wallcade_shared.mistakes import Mistake


def test_every_language_has_just_the_sentences_that_are_used():
    used = wanted()
    faults = [
        f"{language}.toml {'lacks' if sentence in used else 'has no use for'}: {sentence}"
        for language in TRANSLATED
        for sentence in sorted(used ^ Phrasebook(language).sentences.keys())
    ]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_translation_loses_a_number_or_a_name(language):
    for english, translated in Phrasebook(language).sentences.items():
        values = "①②③④"[: english.count("{}")]
        assert set(values) <= set(fill(translated, *values)), english


def test_gaps_may_change_places():
    assert Phrasebook("ja").say("You scored {} and came #{} of {}", 7, 2, 4) == "7点、4人中2位"


def test_a_name_is_never_translated_or_filled_in():
    assert Phrasebook("es").say("{} wins", "Leave {}") == "Gana Leave {}"


def test_a_game_adds_sentences_but_changes_none():
    words = Phrasebook("de", [{"de": {"Jump": "Springen", "Leave": "Laub"}}, {"fr": {"A": "B"}}])
    assert [words.say(english) for english in ("Jump", "Leave", "A")] == ["Springen", "Gehen", "A"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"Jump" = 3', "write each line as"),
        ('Go.on = "Weiter"', "write each line as"),
        ('"Lap {}" = "Runde {2}"', "a gap that the English lacks"),
        ('"Lap {}" = "{} {}"', "a gap that the English lacks"),
    ],
)
def test_a_mistake_in_a_file_is_explained(tmp_path, line, cause):
    (path := tmp_path / "race.de.toml").write_text(line)
    with pytest.raises(Mistake, match=rf"race\.de\.toml.*{cause}"):
        read(path)


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_given_name_has_a_translation_of_its_own_that_is_not_rude(language):
    words = Phrasebook(language)
    assert [*words.names.adjectives, *words.names.animals] == (ADJECTIVES + ANIMALS).split()
    names = {words.name(f"{a} {b}") for a in ADJECTIVES.split() for b in ANIMALS.split()}
    assert len(names) == len(ADJECTIVES.split()) * len(ANIMALS.split())
    assert not [name for name in names if is_rude(name)]


def test_a_given_names_adjective_agrees_with_its_animal():
    names = ["Bold Badger", "Bold Owl 12", "Bold Zebra", "Bold Betty"]
    said = ["Kühner Dachs", "Kühne Eule 12", "Kühnes Zebra", "Bold Betty"]
    assert [*map(Phrasebook("de").name, names)] == said
