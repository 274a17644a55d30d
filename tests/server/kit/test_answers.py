"""Which typed lines count as an answer."""

import pytest

from wallcade import Answers


@pytest.mark.parametrize(
    ("typed", "answer", "counts"),
    [
        ("shakespear", "Shakespeare", True),
        ("Sahkespeer", "Shakespeare", False),
        ("Shakesepare!", "Shakespeare", True),
        ("sao paulo", "São Paulo", True),
        ("nile", "The Nile", True),
        ("newyork", "New York", True),
        ("eight", "8", True),
        ("1,000", "1000", True),
        ("3,14", "3.14", True),
        ("Lodz", "Łódź", True),
        ("Tom and Jerry", "Tom & Jerry", True),
        ("forty two", "Forty-two", True),
        ("vitaminc", "Vitamin C", True),
        ("Vitamin D", "Vitamin C", False),
        ("Iraq", "Iran", False),
        ("Austria", "Australia", False),
        ("Zambia", "Gambia", False),
        ("Henry VII", "Henry VIII", False),
        ("Apollo 12", "Apollo 11", False),
        ("40", "-40", False),
        ("314", "3.14", False),
        ("C", "C++", False),
        ("!", "?", False),
    ],
)
def test_small_slips_are_forgiven_but_not_another_answer(typed, answer, counts):
    answers = Answers([answer])
    assert (typed in answers or answers.is_slip(typed)) is counts


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("1.50", "1.5"),
        ("1,50", "1.5"),
        ("2.0", "2"),
        ("10.0", "10"),
        (".5", "0.5"),
        ("-.50", "-0.5"),
        ("0,125", "0.125"),
        ("3,142", "3142"),
        ("3 142", "3,142"),
        ("1.000.000", "1,000,000"),
        ("1.000,50", "1,000.5"),
        ("1,00,000", "100000"),
        ("1.50 m", "1.5m"),
        ("1/2", "½"),
        ("1,2,3", "1, 2, 3"),
        ("twentyone", "twenty-one"),
        ("twenty one", "21"),
        ("21", "Twenty-one"),
        ("ninety-nine", "99"),
        ("thirteen", "13"),
        ("formulaone", "Formula One"),
        ("Formula 1", "Formula One"),
        ("onehundred", "one hundred"),
        ("henryviii", "Henry VIII"),
        ("cat 🐈", "cat"),
        ("🐈", "🐈"),
    ],
)
def test_another_way_to_write_it_is_the_answer_itself(typed, answer):
    answers = Answers([answer])
    assert (typed in answers, answers.is_slip(typed)) == (True, False)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("3.142", "3142"),
        ("3142", "3.142"),
        ("3.142", "3,142"),
        ("0,125", "125"),
        ("1.05", "1.5"),
        ("15", "1.50"),
        ("100", "10"),
        ("5", ".5"),
        ("twenty-two", "twenty-one"),
        ("twenty", "twenty-one"),
        ("sixth", "sixty"),
        ("8 million", "8 billion"),
        ("🐕", "🐈"),
    ],
)
def test_another_value_is_not_even_a_slip(typed, answer):
    answers = Answers([answer])
    assert (typed in answers, answers.is_slip(typed)) == (False, False)


def test_one_text_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="a list of texts"):
        Answers("cat")
