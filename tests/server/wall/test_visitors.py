import pytest

from wallcade.transport.connection import Connection
from wallcade.wall import given_names, visitors
from wallcade.wall.event_queue import EventQueue
from wallcade_shared.protocol import MAX_NAME_CHARS, Auth, You


async def test_the_table_of_tokens_is_bounded_and_keeps_those_who_are_here(monkeypatch):
    monkeypatch.setattr(visitors, "MAX_VISITORS", 10)
    known = visitors.Visitors(EventQueue())
    known.arrive(Connection(None, ""), Auth(1, "player"))
    staying = known.by_number[1].token
    for _ in range(50):
        known.arrive(passing := Connection(None, ""), Auth(1, "player"))
        known.depart(passing)
    assert len(known.by_number) == 10
    assert known.is_expected(staying)
    assert len({visitor.names.given for visitor in known.by_number.values()}) == 10


async def test_what_a_phone_was_told_is_not_kept_once_it_has_gone():
    known = visitors.Visitors(EventQueue())
    visitor = known.arrive(phone := Connection(None, ""), Auth(1, "player"))
    known.tell(visitor.number, You(seat=3))
    assert visitor.you == You(seat=3)
    known.depart(phone)
    assert visitor.you is None


def after_a_restart(token):
    known = visitors.Visitors(EventQueue())
    known.arrive(Connection(None, ""), Auth(1, "player", token))
    return known.by_number[1]


async def test_a_given_name_outlasts_a_restart_though_the_token_is_replaced():
    first = after_a_restart(None)
    second = after_a_restart(first.token)
    assert second.names == first.names == after_a_restart(second.token).names
    assert second.token != first.token


@pytest.mark.parametrize(
    "token", ["Rude-Word.abc", "Bold-Bat-1488.abc", "Bold-Bat-.abc", "", ".", "gkP0-x_1"]
)
async def test_a_token_brings_no_name_that_the_wall_would_not_give(token):
    adjective, animal = after_a_restart(token).names.given.split()
    assert adjective in given_names.ADJECTIVES.split()
    assert animal in given_names.ANIMALS.split()


async def test_one_who_returns_after_a_restart_does_not_share_a_given_name_with_anyone_here():
    known = visitors.Visitors(EventQueue())
    newcomer = known.arrive(Connection(None, ""), Auth(1, "player"))
    old_token = f"{newcomer.token.partition('.')[0]}.{'s' * 22}.abcd"
    returning = known.arrive(Connection(None, ""), Auth(1, "player", old_token))
    assert returning.names.given != newcomer.names.given


async def test_ten_thousand_have_names_of_their_own_which_outlast_a_restart():
    known = visitors.Visitors(EventQueue())
    crowd = [known.arrive(Connection(None, ""), Auth(1, "player")) for _ in range(10_000)]
    names = {visitor.names.given for visitor in crowd}
    assert len(names) == len(crowd)
    assert max(map(len, names)) <= MAX_NAME_CHARS
    assert {len(visitor.names.given.split()) for visitor in crowd[:1880]} == {2}
    adjective, animal, number = crowd[-1].names.given.split()
    assert (adjective in given_names.ADJECTIVES, animal in given_names.ANIMALS) == (True, True)
    assert number == "6"
    assert after_a_restart(crowd[-1].token).names == crowd[-1].names
