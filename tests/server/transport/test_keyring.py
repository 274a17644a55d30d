import asyncio

import pytest

from tests.support.skipping_clock import now, on_skipping_clock
from wallcade.transport.keyring import FREE_GUESSES, GUESS_S, LOG_LINES, LOGGED_AGAIN_S, Keyring
from wallcade_shared.mistakes import Mistake

KEY = "the key of the operator"
ADDRESS = "127.0.0.1"


async def mistype(keyring, times, address=ADDRESS, key="mistyped"):
    for _ in range(times):
        with pytest.raises(Mistake, match="wrong operator key"):
            await keyring.check(key, address)


async def seconds_to_admit(keyring):
    began = now()
    await keyring.check(KEY, ADDRESS)
    return now() - began


@pytest.mark.parametrize("key", [None, "", "another key", KEY[:-1], "\ud800"])
@on_skipping_clock
async def test_any_other_key_is_refused(key):
    await mistype(Keyring("operator", KEY), 1, key=key)


@on_skipping_clock
async def test_a_key_pasted_with_spaces_around_it_is_right(caplog):
    await Keyring("operator", KEY).check(f" {KEY}\r\n", ADDRESS)
    assert not caplog.records


@on_skipping_clock
async def test_the_right_key_works_after_wrong_ones_from_the_same_address():
    await mistype(keyring := Keyring("operator", KEY), 100)
    assert await seconds_to_admit(keyring) <= GUESS_S


@on_skipping_clock
async def test_many_wrong_tries_slow_only_that_key_and_only_for_a_while():
    await mistype(keyring := Keyring("operator", KEY), FREE_GUESSES - 1)
    assert await seconds_to_admit(keyring) == 0
    await mistype(keyring, 1)
    assert await seconds_to_admit(keyring) == GUESS_S
    assert await seconds_to_admit(Keyring("node", KEY)) == 0
    await asyncio.sleep(60)
    assert await seconds_to_admit(keyring) == 0


@on_skipping_clock
async def test_wrong_keys_from_one_address_are_logged_now_and_then_without_the_key(caplog):
    await mistype(keyring := Keyring("operator", KEY), 100)
    await asyncio.sleep(LOGGED_AGAIN_S)
    await mistype(keyring, 1)
    line = "A wrong operator key came from 127.0.0.1 (%d wrong in all)."
    assert caplog.messages == [line % 1, line % 101]


@on_skipping_clock
async def test_wrong_keys_from_many_addresses_do_not_flood_the_log(caplog):
    keyring = Keyring("operator", KEY)
    await asyncio.gather(*(mistype(keyring, 1, f"127.0.0.{host}") for host in range(250)))
    assert len(caplog.messages) == LOG_LINES


def test_the_owner_is_warned_of_a_short_key(caplog):
    Keyring("operator", "1234")
    [warning] = caplog.messages
    assert "operator key could be guessed" in warning
