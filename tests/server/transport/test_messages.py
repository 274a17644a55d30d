import pytest

from wallcade.transport.messages import parse_name
from wallcade_shared.mistakes import Mistake


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ada \n L ", "Ada L"),
        ("Zoe\u0308", "Zoë"),
        ("\u202eevil\x1b\x00", "evil"),
        ("<b>&amp;", "<b>&amp;"),
        ("लक्ष्मी", "लक्ष्मी"),
        ("👩\u200d🚀" * 16, "👩\u200d🚀" * 16),
        ("\u200d\u200b", ""),
    ],
)
def test_a_name_in_any_script_is_kept_and_tidied(typed, name):
    assert parse_name({"name": typed}) == name


@pytest.mark.parametrize("typed", ["x" * 17, "x" + "\u0300\u0316" * 20, 7])
def test_a_name_that_is_too_long_or_too_tall_is_refused(typed):
    with pytest.raises(Mistake):
        parse_name({"name": typed})
