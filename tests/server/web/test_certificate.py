import random
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509

from tests.support.disk import NOT_FILES, full_disk
from tests.support.harness import until
from wallcade.web import certificate
from wallcade.web.certificate import SelfSigned

NOW = datetime.now(UTC)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    return lambda time: monkeypatch.setattr(certificate, "_now", lambda: time)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "https.pem"


@pytest.fixture
def start(data):
    async def started():
        await (own := SelfSigned(data)).renew()
        return own

    return started


def served(own, trusted=None):
    """The certificate that a client gets in a handshake. It is verified if a file is trusted."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if trusted:
        context.load_verify_locations(trusted)
    else:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = context.wrap_bio(down, up, server_hostname="127.0.0.1")
    server = own.context.wrap_bio(up, down, server_side=True)
    for end in (client, server) * 3:
        with suppress(ssl.SSLWantReadError):
            end.do_handshake()
    return x509.load_der_x509_certificate(client.getpeercert(binary_form=True))


@pytest.mark.parametrize(
    "made",
    [EPOCH, NOW - timedelta(days=795), NOW + timedelta(days=9000)],
    ids=["in 1970", "nearly expired", "in the future"],
)
@pytest.mark.parametrize("running", [True, False])
async def test_a_certificate_out_of_date_is_replaced(start, set_clock, path, made, running):
    set_clock(made)
    own = await start()
    old = served(own)
    set_clock(NOW)
    if running:
        await own.renew()
    else:
        own = await start()
    assert served(own, trusted=path) != old


async def test_a_good_certificate_outlasts_a_start_in_1970(start, set_clock, path):
    good = served(await start())
    set_clock(EPOCH)
    own = await start()
    set_clock(NOW)
    await own.renew()
    assert served(own, trusted=path) == good


async def test_a_certificate_that_met_a_full_disk_is_served_and_is_written_later(
    start, path, caplog
):
    with full_disk():
        own = await start()
        early = served(own)
    await until(path.exists)
    assert early == served(own, trusted=path) == served(await start())
    assert caplog.text.count("Cannot save the certificate") == 1


async def test_a_full_disk_does_not_hold_up_a_renewal(start, set_clock):
    set_clock(EPOCH)
    own = await start()
    set_clock(NOW)
    with full_disk():
        await own.renew()
        assert served(own).not_valid_after_utc > NOW


@pytest.mark.parametrize(
    "damage",
    [
        lambda good, other: b"",
        lambda good, other: good[:-100],
        lambda good, other: good[good.index(b"-----BEGIN CERT") :],
        lambda good, other: other[: other.index(b"-----BEGIN CERT")] + good[240:],
    ],
    ids=["empty", "cut short", "no key", "another's key"],
)
async def test_a_damaged_certificate_is_set_aside(start, path, caplog, damage):
    await start()
    other = path.read_bytes()
    path.unlink()
    await start()
    path.write_bytes(damaged := damage(path.read_bytes(), other))
    assert served(await start(), trusted=path)
    assert path.with_name("https.damaged-1.pem").read_bytes() == damaged
    assert "kept as https.damaged-1.pem" in caplog.text


@pytest.mark.parametrize("make", NOT_FILES)
async def test_what_is_not_a_file_makes_way_for_the_certificate(start, path, make):
    make(path)
    assert served(await start(), trusted=path)


async def test_no_flipped_bit_spoils_the_handshake(start, path):
    await start()
    good = path.read_bytes()
    for bit in random.Random(1).sample(range(len(good) * 8), 150):
        content = bytearray(good)
        content[bit // 8] ^= 1 << bit % 8
        path.write_bytes(content)
        assert served(await start(), trusted=path), content
