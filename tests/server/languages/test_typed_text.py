import pytest

from wallcade.languages.typed_text import clean
from wallcade.transport.messages import parse_name
from wallcade_shared.mistakes import Mistake

WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
KISS = "👩🏽\u200d❤\ufe0f\u200d💋\u200d👨🏿"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \n L ", "Ada L"),
        ("Zoe\u0308", "Zoë"),
        ("Zoe\u200b\u0308", "Zoë"),
        ("\u202eevil\x1b\x00", "evil"),
        ("Ada \u200b \u3164L", "Ada L"),
        ("S\u200da\ufe0fm\u034f\U000e0067", "Sam"),
    ],
)
def test_a_name_is_tidied(typed, name):
    assert parse_name({"name": typed}) == name


@pytest.mark.parametrize(
    "name",
    [
        *("<b>&amp;", "लक्ष्मी", "می\u200cشود", "葛\U000e0100城", "민준", f"Rhys {WALES}"),
        *(emoji * 16 for emoji in (WALES, KISS, "👩\u200d🚀", "🇧🇷", "👍🏽", "1\ufe0f\u20e3")),
        "🏳\ufe0f\u200d🌈",
    ],
)
def test_a_name_in_any_script_is_kept_and_an_emoji_counts_as_one_character(name):
    assert clean(name) == name


@pytest.mark.parametrize(
    "typed",
    ["\u200d\u200b", "\u3164", "\u2800\u2800", "\uffa0 \u115f", "\ufe0f", "\u17b5", "\u0301"],
)
def test_a_name_with_nothing_to_see_is_empty(typed):
    assert clean(typed) == ""


@pytest.mark.parametrize("typed", ["x" * 17, "x" + "\u0300\u0316" * 20, "👩\u200d" * 99, 7])
def test_a_name_that_is_too_long_or_too_tall_is_refused(typed):
    with pytest.raises(Mistake):
        parse_name({"name": typed})


def test_another_text_may_have_another_length():
    assert clean("x" * 40, 40) == "x" * 40
    with pytest.raises(Mistake, match="may have at most 40"):
        clean("x" * 41, 40)
