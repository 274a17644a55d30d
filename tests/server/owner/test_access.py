"""The link that signs in, and the tokens that browsers hold."""

import asyncio
import errno
import shutil
from types import SimpleNamespace
from unittest.mock import patch
from zipfile import ZipFile

import pytest

from tests.support.disk import full_disk
from tests.support.harness import OPERATOR_KEY, Client, until
from tests.support.owner import owned_wall
from wallcade.data import backup
from wallcade.data.folder import DataFolder
from wallcade.owner.tokens import MAX_TOKENS, Tokens
from wallcade.web.https import is_private, owners_url


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


async def sign_in(owner, status=200, **credentials):
    body = credentials or {"key": OPERATOR_KEY}
    return (await owner.ask("POST", "/api/sign-in", body, status, headers={})).get("token")


async def link_code(owner):
    return (await owner.ask("POST", "/api/setup/links"))["url"].partition("#code=")[2]


async def works(owner, token):
    return (await owner.client.get("/api/status", headers=bearer(token))).ok


def copy_folder(owner, to):
    """A write that is under way has a draft, which could vanish in the middle of the copy."""
    data = owner.wall.data
    data._disk.submit(shutil.copytree, data.path, to).result()


async def test_a_token_outlasts_a_restart_though_only_its_digest_is_stored(tmp_path):
    async with owned_wall(tmp_path) as owner:
        await sign_in(owner, 401, key="a guess")
        await sign_in(owner, 401, key=(token := await sign_in(owner)))
    for path in tmp_path.rglob("*"):
        assert token[-20:] not in f"{path} {path.is_file() and path.read_bytes()}"
    async with owned_wall(tmp_path) as owner:
        assert await works(owner, token)


async def test_signing_out_ends_one_browsers_token_and_stream(tmp_path):
    async with owned_wall(tmp_path) as owner:
        tokens, url = [await sign_in(owner) for _ in range(2)], str(owner.client.make_url(""))
        pages = [await Client().connect(url, "operator", key=token) for token in tokens]
        await owner.ask("DELETE", "/api/sign-in", headers=bearer(tokens[0]))
        await until(lambda: not pages[0].sio.connected)
        assert pages[1].sio.connected
        assert [await works(owner, token) for token in tokens] == [False, True]
        await asyncio.gather(*(page.close() for page in pages))


async def test_signing_everyone_out_ends_the_link_too_even_on_a_full_disk(tmp_path):
    async with owned_wall(tmp_path / "wall") as owner:
        tokens, code = [await sign_in(owner) for _ in range(2)], await link_code(owner)
        with full_disk():
            await owner.ask("DELETE", "/api/sign-ins", headers=bearer(tokens[0]))
            await owner.wall.data.flush()
            copy_folder(owner, tmp_path / "after a power cut")
    async with owned_wall(tmp_path / "after a power cut") as owner:
        assert [await works(owner, token) for token in tokens] == [False, False]
        await sign_in(owner, 401, code=code)


async def test_a_new_key_revokes_every_token_for_good(data):
    token = Tokens("first key", data).issue()
    for key, is_valid in (("first key", True), ("second key", False), ("first key", False)):
        await data.flush()
        assert (token in Tokens(key, data)) == is_valid


async def test_the_oldest_token_makes_way(data):
    tokens = Tokens("key", data)
    issued = [tokens.issue() for _ in range(MAX_TOKENS + 1)]
    assert [token in tokens for token in issued] == [False] + [True] * MAX_TOKENS


@pytest.mark.parametrize("content", [None, b""], ids=["lost", "emptied"])
async def test_a_used_link_stays_used_without_its_salt(tmp_path, content):
    async with owned_wall(tmp_path) as owner:
        code = await link_code(owner)
        assert await works(owner, await sign_in(owner, code=code))
        await sign_in(owner, 401, code=code)
    salt = tmp_path / "sign-in.salt"
    salt.unlink() if content is None else salt.write_bytes(content)
    async with owned_wall(tmp_path) as owner:
        await sign_in(owner, 401, code=code)
        await sign_in(owner, code=await link_code(owner))


async def test_a_link_that_is_used_on_a_full_disk_stays_used(tmp_path):
    async with owned_wall(tmp_path / "wall") as owner:
        code = await link_code(owner)
        await owner.wall.data.flush()
        with full_disk():
            assert await works(owner, await sign_in(owner, code=code))
            copy_folder(owner, tmp_path / "after a power cut")
    async with owned_wall(tmp_path / "after a power cut") as owner:
        await sign_in(owner, 401, code=code)


async def test_a_read_only_disk_refuses_the_link_but_takes_the_key(tmp_path):
    async with owned_wall(tmp_path) as owner:
        with patch.object(DataFolder, "_write", side_effect=OSError(errno.EROFS, "Read-only")):
            await sign_in(owner, 503, code=await link_code(owner))
            assert await works(owner, await sign_in(owner))


async def test_a_restored_backup_brings_back_neither_a_link_nor_a_token(tmp_path):
    async with owned_wall(tmp_path / "wall") as owner:
        token, code = await sign_in(owner), await link_code(owner)
        (file := tmp_path / "wall.zip").write_bytes(await owner.get("/api/backup"))
        with ZipFile(file, "a") as archive:  # as in a backup that the last release made
            assert "sign-in.salt" not in archive.namelist()
            archive.write(tmp_path / "wall/sign-in.salt", "sign-in.salt")
    backup.restore(file, tmp_path / "restored", force=False)
    async with owned_wall(tmp_path / "restored") as owner:
        assert not await works(owner, token)
        await sign_in(owner, 401, code=code)


PROXIED = {"X-Forwarded-Proto": "https"}


@pytest.mark.parametrize(
    ("peer", "tls", "headers", "public_url", "private"),
    [
        ("10.0.0.2", False, {}, None, False),
        ("10.0.0.2", True, {}, None, True),
        ("10.0.0.1", False, {}, None, True),
        ("::ffff:127.0.0.2", False, {}, None, True),
        ("10.0.0.2", False, {"Host": "localhost"}, None, False),
        ("10.0.0.2", False, PROXIED, None, False),
        ("10.0.0.2", False, PROXIED, "https://wall.example", True),
        ("10.0.0.2", False, {}, "https://wall.example", False),
        ("127.0.0.1", False, PROXIED, None, True),
        ("127.0.0.1", False, {"X-Forwarded-Proto": "http"}, "https://wall.example", False),
        ("127.0.0.1", False, {"X-Forwarded-For": "10.0.0.2"}, None, False),
    ],
)
def test_only_https_and_the_machine_itself_are_private(peer, tls, headers, public_url, private):
    facts = {"peername": (peer, 5), "sockname": ("10.0.0.1", 80), "ssl_object": tls or None}
    assert is_private(SimpleNamespace(get_extra_info=facts.get), headers, public_url) == private


@pytest.mark.parametrize(
    ("visitors", "port", "owners"),
    [
        ("http://10.42.0.1:8080", 8443, "https://10.42.0.1:8443"),
        ("http://[fd00::1]", 8443, "https://[fd00::1]:8443"),
        ("https://wall.example", 8443, "https://wall.example"),
        ("http://localhost:8080", 8443, "http://localhost:8080"),
        ("http://10.42.0.1:8080", None, "http://10.42.0.1:8080"),
    ],
)
def test_the_owner_is_sent_to_https_unless_the_address_is_private(visitors, port, owners):
    assert owners_url(visitors, port) == owners
