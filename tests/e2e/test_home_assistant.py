"""A real server and a real Mosquitto, with the test in Home Assistant's place."""

import io
import json
import signal
import zipfile

import pytest

from tests.support.harness import until
from tests.support.mosquitto import PASSWORD, Mosquitto, Subscriber
from tests.support.programs import redis_server

RACE = '''
from wallcade import Button, Game


class Race(Game):
    """The first to press wins."""

    title = "The Race"
    controls = {"tap": Button("Tap")}

    def update(self, dt):
        for player in self.players:
            if player.pressed("tap"):
                player.score = 7
                self.finish(player)

    def draw(self, canvas):
        pass
'''


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
def subscribe(broker):
    subscribers = []
    yield lambda: subscribers.append(Subscriber(broker)) or subscribers[-1]
    for subscriber in subscribers:
        subscriber.close()


@pytest.fixture
def server(serve, tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    (config := tmp_path / "wall.toml").write_text('playlist = ["race.py", "snake"]\nhttps = false')
    return serve("--config", config)


@pytest.fixture
async def home(server, broker, subscribe):
    assert server.api("PATCH", "/api/settings", {"mqtt": broker.url})[0] == 200
    home = subscribe()
    await until(lambda: home.heard["availability"] == ["online"])
    return home


def command(home, entity, payload, key="command_topic", retain=False):
    home.publish(home.last("config")["components"][entity][key], payload, retain)


def settings(server):
    return server.api("GET", "/api/settings")[1]


def problems(server):
    return " ".join(server.api("GET", "/api/status")[1]["problems"])


async def test_commands_change_the_wall_and_are_reported_back(server, home, connect):
    watcher = await connect(server)
    for entity, payload in (("volume", "nan"), ("power", "maybe"), ("game", "Chess")):
        command(home, entity, payload)
    await until(lambda: server.output.count("was refused") == 3)
    assert (settings(server)["volume"], settings(server)["blackout"]) == (1, False)

    command(home, "power", "40", "brightness_command_topic")
    command(home, "volume", "25.0")
    command(home, "game", "Snake")
    command(home, "notification", "Dinner\nis ready " + "!" * 5000)
    command(home, "power", "OFF")
    wanted = {"power": "OFF", "brightness": 40, "volume": 25, "game": "Snake"}
    await until(lambda: wanted.items() <= home.last("state").items())
    await until(lambda: watcher.show["blackout"] and watcher.show["game"] == "snake")
    now = settings(server)
    assert (now["brightness"], now["volume"], now["message_once"]) == (0.4, 0.25, True)
    assert now["message"] == "Dinner is ready ".ljust(197, "!") + "..."


async def test_players_and_results_are_reported_through_the_censor(server, home, connect):
    player = await connect(server, "player")
    await player.sio.call("name", {"name": "Rhubarb"})
    await player.join()
    await until(lambda: home.last("state")["names"] == ["Rhubarb"])
    await player.set(banned_words=["rhubarb"])
    [name] = await until(lambda: [n for n in home.last("state")["names"] if n != "Rhubarb"])
    await player.tap("tap")
    event = await until(lambda: home.last("round"))
    assert (event["event_type"], event["title"]) == ("round_ended", "The Race")
    assert event["winners"] == [name]
    assert event["scores"] == [{"name": name, "score": 7, "won": True}]
    assert len(home.heard["round"]) == 1  # and none for the demo before it
    server.stop()
    await until(lambda: home.heard["availability"][-1] == "offline")
    await until(lambda: home.last("state")["names"] == [])


async def test_the_device_is_announced_again_and_removed_when_asked(server, home, subscribe):
    home.publish("homeassistant/status", "online")
    await until(lambda: len(home.heard["config"]) == 2)
    device = home.last("config")["device"]["identifiers"]
    command(home, "power", "OFF", retain=True)
    await until(lambda: settings(server)["blackout"])
    server.api("PATCH", "/api/settings", {"blackout": False})

    server.process.kill()
    await until(lambda: home.heard["availability"][-1] == "offline")
    server.restart()
    await until(lambda: home.heard["availability"][-1] == "online")
    assert home.last("config")["device"]["identifiers"] == device
    command(home, "volume", "10")
    await until(lambda: home.last("state")["volume"] == 10)
    assert home.last("state")["power"] == "ON"  # the retained command was not obeyed again

    server.api("PATCH", "/api/settings", {"mqtt": None})
    await until(lambda: all(home.heard[t][-1] == "" for t in ("config", "state", "availability")))


async def test_the_devices_link_leads_to_the_server_and_not_to_a_relay(serve, broker, subscribe):
    home = subscribe()
    with redis_server() as redis:
        relays = ("--redis", redis.url, "--relay-players", "--public-url", "http://relay.example")
        server = serve("--game", "snake", "--mqtt", broker.url, *relays)
        config = await until(lambda: home.last("config"))
        assert config["device"]["configuration_url"].endswith(f":{server.port}/operator")


async def test_the_wall_plays_on_while_the_broker_hangs_or_is_gone(
    server, broker, home, subscribe, connect
):
    broker.process.send_signal(signal.SIGSTOP)
    player = await (await connect(server, "player")).join()
    await player.tap("tap")
    await until(lambda: player.show["phase"] == "results")
    broker.kill()
    await until(lambda: "no connection to the MQTT broker" in problems(server))
    broker.start()
    again = subscribe()
    await until(lambda: again.last("config") and again.last("state").get("problems") == [])


async def test_the_brokers_address_is_never_given_out(server, broker):
    wrong = broker.url.replace(PASSWORD, "hunter2")
    answers = [server.api("PATCH", "/api/settings", {"mqtt": f"x{wrong}"})]
    answers.append(server.api("PATCH", "/api/settings", {"mqtt": wrong}))
    answers.append(server.api("PATCH", "/api/settings", {"was": {"mqtt": wrong}}))
    assert [status for status, _ in answers] == [400, 200, 400]
    await until(lambda: "refuses the user name or password" in problems(server))
    routes = ("settings", "state", "status", "setup/wall.toml")
    answers += [server.api("GET", f"/api/{route}") for route in routes]
    backup = zipfile.ZipFile(io.BytesIO(server.api("GET", "/api/backup")[1]))
    assert json.loads(backup.read("operator.json")) == {}
    files = [backup.read(name) for name in backup.namelist()]
    assert "hunter2" not in f"{answers}{files}{server.get('/metrics')}{server.output}"


async def test_tls_needs_a_certificate_that_the_machine_trusts(serve, tmp_path):
    (folder := tmp_path / "broker").mkdir()
    stranger = serve("--https-port", 0, data_dir=folder / "data")  # for its certificate
    stranger.stop()
    pem = folder / "data" / "https.pem"
    broker = Mosquitto(folder, tls=pem)
    url = broker.url.replace("mqtt:", "mqtts:").replace(str(broker.port), str(broker.tls_port))
    try:
        wary = serve("--mqtt", url, "--game", "snake")
        trusting = serve("--mqtt", url, data_dir=tmp_path / "other", env={"SSL_CERT_FILE": pem})
        await until(lambda: trusting.api("GET", "/api/state")[1]["broker"] == "connected")
        await until(lambda: "a certificate that this machine trusts" in problems(wary))
    finally:
        broker.kill()
