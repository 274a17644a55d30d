"""The wall as Home Assistant knows it: its topics, and the discovery message with its entities."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

HOME_ASSISTANT_STATUS = "homeassistant/status"
ONLINE, OFFLINE = "online", "offline"
ROUND_ENDED = "round_ended"
MAX_STATE_CHARS = 255  # Home Assistant's limit for a sensor


class Topics:
    def __init__(self, wall_id: str) -> None:
        self.device_id = f"wallcade_{wall_id}"
        self.discovery = f"homeassistant/device/{self.device_id}/config"
        self._base = f"wallcade/{wall_id}"
        self.availability = f"{self._base}/availability"
        self.state = f"{self._base}/state"
        self.round = f"{self._base}/round"

    def command(self, name: str) -> str:
        return f"{self._base}/set/{name}"


def game_options(titles: Mapping[str, str]) -> dict[str, str]:
    """Return each game's entry in the list: its title, plus its name if titles clash."""
    uses = Counter(titles.values())
    return {
        game: title if uses[title] == 1 else f"{title} ({game})" for game, title in titles.items()
    }


def discovery(topics: Topics, name: str, url: str, games: Iterable[str]) -> dict[str, Any]:
    entities = _entities(topics, list(games))
    return {
        "device": {
            "identifiers": [topics.device_id],
            "name": name,
            "model": "Wallcade",
            "sw_version": _version(),
            "configuration_url": url,
        },
        "origin": {"name": "Wallcade", "sw_version": _version()},
        "availability_topic": topics.availability,
        "components": {
            key: {**entity, "unique_id": f"{topics.device_id}_{key}"}
            for key, entity in entities.items()
        },
    }


def _entities(topics: Topics, games: list[str]) -> dict[str, dict[str, Any]]:
    def reads(template: str) -> dict[str, str]:
        return {"state_topic": topics.state, "value_template": f"{{{{ {template} }}}}"}

    def lists(key: str) -> dict[str, str]:
        return {
            "json_attributes_topic": topics.state,
            "json_attributes_template": f"{{{{ {{'{key}': value_json.{key}}} | tojson }}}}",
        }

    return {
        "power": {
            "platform": "light",
            "name": None,  # it uses the device's name
            "icon": "mdi:dots-grid",
            "command_topic": topics.command("power"),
            "state_topic": topics.state,
            "state_value_template": "{{ value_json.power }}",
            "brightness_command_topic": topics.command("brightness"),
            "brightness_state_topic": topics.state,
            "brightness_value_template": "{{ value_json.brightness }}",
            "brightness_scale": 100,
        },
        "volume": {
            "platform": "number",
            "name": "Volume",
            "icon": "mdi:volume-high",
            "command_topic": topics.command("volume"),
            "min": 0,
            "max": 100,
            "mode": "slider",
            "unit_of_measurement": "%",
            **reads("value_json.volume"),
        },
        "game": {
            "platform": "select",
            "name": "Game",
            "icon": "mdi:gamepad-variant",
            "command_topic": topics.command("game"),
            "options": games,
            **reads("value_json.game"),
        },
        "playing": {
            "platform": "sensor",
            "name": "Playing",
            "icon": "mdi:account-multiple",
            "state_class": "measurement",
            **reads("value_json.playing"),
        },
        "waiting": {
            "platform": "sensor",
            "name": "Waiting",
            "icon": "mdi:human-queue",
            "state_class": "measurement",
            **reads("value_json.waiting"),
        },
        "players": {
            "platform": "sensor",
            "name": "Players",
            "icon": "mdi:account-details",
            **reads(f"(value_json.names | join(', ') or 'Nobody')[:{MAX_STATE_CHARS}]"),
            **lists("names"),
        },
        "problem": {
            "platform": "binary_sensor",
            "name": "Problem",
            "device_class": "problem",
            **reads("'ON' if value_json.problems else 'OFF'"),
            **lists("problems"),
        },
        "notification": {
            "platform": "notify",
            "name": "Notification",
            "command_topic": topics.command("notification"),
        },
        "round": {
            "platform": "event",
            "name": "Round",
            "icon": "mdi:flag-checkered",
            "state_topic": topics.round,
            "event_types": [ROUND_ENDED],
        },
    }


@cache
def _version() -> str:
    return version("wallcade")
