"""Doodle: turns, guesses, points, and the owner's skip."""

from random import Random

import pytest

from wallcade import Playtest
from wallcade.games.doodle import Doodle
from wallcade.games.doodle.drawing import INKS
from wallcade.games.doodle.game import ANSWER_S, BLANK_S, LAST_CALL_S
from wallcade.games.doodle.words import Word
from wallcade.kit.controls import BadInput
from wallcade_shared.mistakes import Mistake

HOUSE = [{"word": "house", "also": "home; hut"}]


def doodle(people=3, words=HOUSE, **options):
    test = Playtest(Doodle, people=people, tick_ms=100, options={"words": words, **options})
    artist = test.game.turn.artist
    return test, artist, [player for player in test.game.players if player is not artist]


def do(test, player, control, *values):
    for value in values:
        test.input(player.seat, control, value)
    test.run()


def test_only_the_artist_is_told_the_word():
    test, artist, guessers = doodle()
    assert (test.card(artist.seat).text, test.card(artist.seat).secret) == ("house", True)
    assert [(test.card(p.seat), p.note) for p in guessers] == [(None, "What is it?\n_ _ _ _ _")] * 2


def test_only_the_artist_draws_and_only_the_others_guess():
    test, artist, guessers = doodle()
    for player, control, value in [(artist, "guess", "house"), (guessers[0], "pen", (1, 1))]:
        with pytest.raises(BadInput):
            test.input(player.seat, control, value)


def test_a_stroke_is_joined_up_until_the_pen_lifts():
    test, artist, _ = doodle()
    do(test, artist, "ink", 1)
    do(test, artist, "pen", (2, 5), (6, 5), None, (9, 5), None)
    assert [x for x in range(32) if test.pixel(x, 5) == INKS[1]] == [2, 3, 4, 5, 6, 9]


def test_a_quicker_guess_earns_more_and_the_artist_gains_by_each():
    test, artist, (first, second, _) = doodle(4)
    do(test, artist, "pen", (2, 5))
    do(test, first, "guess", "house", "house")
    test.run(LAST_CALL_S - 5)
    do(test, second, "guess", "Hut")
    test.run(6)
    assert (first.score, second.score, artist.score) == (10, 9, 7)
    assert {test.card(seat).text for seat in range(4)} == {"house"}


def test_a_wrong_guess_is_answered_on_that_phone_alone():
    test, _, (first, second) = doodle()
    do(test, first, "guess", "horse")
    assert (first.note, first.score) == ("Close! Try again\n_ _ _ _ _", 0)
    assert second.note == "What is it?\n_ _ _ _ _"


@pytest.mark.parametrize(
    ("word", "guess", "is_right"),
    [
        ("ice cream", "An Ice-Cream!", True),
        ("crème", "CREME", True),
        ("Straße", "strasse", True),
        ("Łódź", "lodz", True),
        ("smørrebrød", "smorrebrod", True),
        ("eight", "8", True),
        ("cat", "cats", True),
        ("ねこ", "ねこ", True),
        ("かき", "かぎ", False),
        ("house", "mouse", False),
        ("house", "house or tree or cat", False),
        ("s", "!", False),
    ],
)
def test_a_guess_must_have_the_words_letters(word, guess, is_right):
    assert Word({"word": word, "also": ""}, Random(1)).is_right(guess) is is_right


def test_hints_show_a_third_of_a_word_at_most():
    hints = [Word({"word": w, "also": ""}, Random(1)).hint(1) for w in ("ox", "cat", "ice cream")]
    assert [sum(map(str.isalpha, hint)) for hint in hints] == [0, 1, 2]


def test_the_owners_skip_wipes_the_wall_and_that_artist_draws_no_more():
    test, artist, _ = doodle(drawings=9)
    do(test, artist, "pen", (0, 0), None)
    test.act("skip")
    assert test.pixel(0, 0) == (0, 0, 0)
    while not test.finished:
        assert test.game.turn.artist is not artist
        test.run(BLANK_S)


def test_the_word_is_told_when_the_artist_leaves():
    test, artist, guessers = doodle()
    do(test, artist, "pen", (2, 5))
    test.leave(artist.seat)
    test.run()
    assert test.card(guessers[0].seat).title == "It was"
    test.run(ANSWER_S + 1)
    assert test.game.turn.artist in guessers


def test_a_few_players_draw_equally_often_and_no_word_comes_twice():
    test, _, _ = doodle(words=[{"word": f"word {n}"} for n in range(6)], drawings=7)
    turns = []
    while not test.finished:
        turns.append(test.game.turn)
        test.run(BLANK_S + 0.2)
    assert sorted(turn.artist.seat for turn in turns) == [0, 0, 1, 1, 2, 2]
    assert len({turn.word.text for turn in turns}) == 6


def test_a_word_that_nobody_could_type_is_refused_by_its_row():
    with pytest.raises(Mistake, match="row 2: a word needs a letter"):
        doodle(words=[{"word": "cat"}, {"word": "🐈"}])
    with pytest.raises(Mistake, match=r"row 1: .*the filter for rude words"):
        doodle(words=[{"word": "blue tit"}])


@pytest.mark.parametrize(("size", "bots"), [((12, 12), 2), ((64, 32), 100)])
def test_bots_play_a_whole_round(size, bots):
    test = Playtest(Doodle, size=size, people=0, bots=bots, tick_ms=100)
    test.run(300)
    assert test.finished
    assert test.game.stats["right guesses"] >= bots
