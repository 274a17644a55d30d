"""The settings `live_input` and `mqtt`, as people type them."""

import pytest

from wallcade.settings import sources
from wallcade.settings.broker import Broker
from wallcade_shared.mistakes import Mistake


def refusal(tmp_path, text, **flags):
    (path := tmp_path / "wall.toml").write_text(text)
    with pytest.raises(Mistake) as caught:
        sources.load(path, **flags)
    return str(caught.value)


@pytest.mark.parametrize(
    ("url", "parts"),
    [
        ("mqtt://broker.local", ("broker.local", 1883, False, None, None)),
        (" MQTTS://me@10.0.0.2/\n", ("10.0.0.2", 8883, True, "me", None)),
        ("mqtt://me:a#b/c@d:e@[::1]:99", ("::1", 99, False, "me", "a#b/c@d:e")),
        ("mqtt://me%40home:a%25b@host", ("host", 1883, False, "me@home", "a%b")),
    ],
)
def test_a_brokers_address_is_read_as_it_is_pasted(url, parts):
    assert Broker.at(url) == Broker(*parts)


@pytest.mark.parametrize(
    "url",
    ["", "me:hunter2@host", "http://me:hunter2@host", "mqtt://me:hunter2", "mqtt://me:hunter2@",
     "mqtt://me:hunter2@host:0", "mqtt://me:hunter2@host:70000", "mqtt://me:hunter2@a b"],
)  # fmt: skip
def test_a_bad_broker_is_refused_without_being_quoted(url, tmp_path):
    in_file, as_flag = refusal(tmp_path, f'mqtt = "{url}"'), refusal(tmp_path, "", mqtt=url)
    assert "wall.toml: mqtt: write" in in_file
    assert as_flag.startswith("--mqtt: write")
    assert "hunter2" not in in_file + as_flag


def test_a_line_that_is_not_toml_is_quoted_without_its_password(tmp_path):
    assert "mqtt = mqtt://...@host" in refusal(tmp_path, "mqtt = mqtt://me:hunter2@host")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ('protocol = "ddp"', "missing key `sender`"),
        ('protocol = "ddp"\nsender = "0.0.0.0"', "sender's own IPv4 address"),
        ('protocol = "ddp"\nsender = "255.255.255.255"', "sender's own IPv4 address"),
        ('protocol = "sacn"\nsender = "239.255.0.1"', "sender's own IPv4 address"),
        ('protocol = "art-net"\nsender = "10.0.0.9"', "Did you mean `artnet`?"),
        ('protocol = "ddp"\nsender = "10.0.0.9"\nstart_universe = 1', "DDP has no universes"),
        ('protocol = "sacn"\nsender = "10.0.0.9"\nstart_universe = 0', "from 1 to 63999"),
    ],
)
def test_a_bad_live_input_is_explained(keys, words, tmp_path):
    assert words in refusal(tmp_path, f"[live_input]\n{keys}")
