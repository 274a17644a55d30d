from tests.support.scene import BotRace
from wallcade.kit import journal
from wallcade.kit.round import Round
from wallcade.kit.wall import Wall

# Each call of replay 1, as it is stored. Every later release must pass with these as they stand.
REPLAY_1 = [
    ("seat", [0, "Ada", False]),
    ("seat", [1, "Bolt", True]),
    ("wait", [0.5]),
    ("ready", [0]),
    ("wait", [None]),
    ("start", []),
    ("move", [0, "tap", True]),
    ("tick", []),
    ("release", [0]),
    ("move", [0, "tap", True]),
    ("pause", []),
    ("move", [0, "move", (0.5, -1.0)]),
    ("rename", [0, "Bo"]),
    ("tick", []),
    ("unseat", [1]),
    ("delay", [0, 0.15]),
    ("save", []),
    ("call_time", []),
]


def new_round():
    return Round(BotRace, Wall(8, 8), 0.05, 1, journal=[])


def test_every_public_guarded_method_has_one_stored_name():
    public = [method for name, method in vars(Round).items() if not name.startswith("_")]
    guarded = [method for method in public if getattr(method, "__code__", 0) is Round.tick.__code__]
    assert sorted(journal.METHODS.values(), key=id) == sorted(guarded, key=id)


def test_the_stored_names_are_those_of_replay_1_and_the_later_ones():
    assert journal.METHODS.keys() == {name for name, _ in REPLAY_1} | {"act"}


def test_the_calls_of_replay_1_play_a_round_and_are_stored_as_they_came():
    round_ = new_round()
    for call in REPLAY_1:
        journal.repeat(call, round_)
    winner = round_.winner
    assert (round_.failure, winner.name, winner.score, winner.ready) == (None, "Bo", 1, True)
    assert list(map(journal.stored, round_.take_journal())) == REPLAY_1


def test_a_stick_that_was_stored_as_a_list_is_a_tuple_again():
    round_ = new_round()
    journal.repeat(("seat", [0, "Ada", False]), round_)
    journal.repeat(("move", [0, "move", [0.5, -1.0]]), round_)
    assert round_.players[0].stick("move") == (0.5, -1.0)


def test_a_call_from_a_later_release_is_passed_over():
    round_ = new_round()
    journal.repeat(("teleport", [0]), round_)
    assert (round_.failure, round_.take_journal()) == (None, [])
