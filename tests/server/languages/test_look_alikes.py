import pytest

from wallcade.languages.look_alikes import looks


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sam", "SAM"),
        ("Sam", "S\u0430m"),
        ("Sam", "\uff33\uff41\uff4d"),
        ("Tom", "\u03a4\u03bfm"),
        ("Alex", "AIex"),
        ("Jo ❤", "Jo ❤\ufe0f"),
        ("Юля", "ЮЛЯ"),
    ],
)
def test_names_that_look_the_same_share_a_form(one, other):
    assert looks(one) & looks(other)


def test_names_that_can_be_told_apart_share_none():
    names = ["Sam", "Säm", "Sam 2", "Sam 1", "Ana", "Anna", "Lia", "Ila", "Юля", "Оля", "😀", "😃"]
    forms = [form for name in names for form in looks(name)]
    assert len(forms) == len(set(forms))
