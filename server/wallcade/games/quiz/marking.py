"""Whether a typed answer counts, and what a right answer is worth."""

from wallcade import Answers
from wallcade.games.quiz.questions import Question

MOST_POINTS = 1000  # for an instant answer; one at the last moment gets half


def points(seconds: float, limit_s: float) -> int:
    return round(MOST_POINTS * (1 - min(max(seconds / limit_s, 0), 1) / 2))


def right_answers(questions: list[Question]) -> Answers:
    """Return the right answers to all these questions, or none if no question is typed."""
    if not any(question.is_typed for question in questions):
        return Answers([])
    return Answers(text for question in questions for text in question.right_answers)


def counts(typed: str, accepted: Answers, in_table: Answers) -> bool:
    """Whether a typed answer is right.

    A typing slip is forgiven, unless it spells another question's answer, as Iceland does for
    Ireland.
    """
    return typed in accepted or (accepted.is_slip(typed) and typed not in in_table)
