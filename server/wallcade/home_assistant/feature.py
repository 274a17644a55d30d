"""Keeps Home Assistant up to date through the broker that `mqtt` names, and takes its commands."""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING

import msgspec

from wallcade.arcade.seated_round import Score
from wallcade.feature import Feature, Finding
from wallcade.home_assistant import device, reports
from wallcade.home_assistant.commands import COMMANDS, carry_out
from wallcade.home_assistant.device import HOME_ASSISTANT_STATUS, OFFLINE, ONLINE, Topics
from wallcade.home_assistant.messages import HomeAssistantState
from wallcade.settings.broker import Broker
from wallcade.settings.model import Settings
from wallcade.wall.commands import RoundCommands
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.rounds import LiveRound
from wallcade_shared.allowance import Allowance
from wallcade_shared.mistakes import Mistake
from wallcade_shared.waiting import wait_for_event

if TYPE_CHECKING:
    from wallcade.home_assistant.link import BrokerLink

ID_FILE = "home-assistant.id"
CHECK_INTERVAL_S = 1.0  # for changes that nothing announces, such as a new problem
PAUSE_S = 0.1  # the pause after each batch of commands and reports, even if more are waiting
CONNECTING_S = 3.0  # after which having no connection is a problem
GOODBYE_S = 2.0  # the longest that the server's end waits for its last messages to be sent
# A burst of warnings about refused commands, and the rate after it.
WARNINGS, WARNINGS_PER_S = 5, 0.1
NEEDS_EXTRA = 'Home Assistant needs the paho-mqtt package. In a clone: pip install ".[mqtt]"'

log = logging.getLogger(__name__)


class HomeAssistant(Feature):
    """Keeps the link to the broker, and publishes whatever has changed.

    `problems` returns the whole wall's problems, as sentences.
    """

    def __init__(
        self, wall: LiveWall, rounds: RoundCommands, problems: Callable[[], list[str]]
    ) -> None:
        _check_installed(wall.settings.given)
        self._wall = wall
        self._rounds = rounds
        self._problems = problems
        self._link: BrokerLink | None = None
        self._closing_link: BrokerLink | None = None
        self._published: dict[str, bytes] = {}  # by topic
        self._scores: dict[str, list[Score]] = {}  # by the id of a round that has not ended
        self._ended: list[tuple[LiveRound, list[Score]]] = []  # rounds that are not reported yet
        self._warnings = Allowance(WARNINGS, WARNINGS_PER_S)
        self._changed = asyncio.Event()
        wall.settings.checks["mqtt"] = _check_installed
        wall.settings.followers.append(lambda _: self._changed.set())
        wall.censor_changed.subscribe(self._changed.set)
        wall.rounds.began.subscribe(lambda _: self._changed.set())
        wall.rounds.scored.subscribe(self._note_scores)
        wall.rounds.ended.subscribe(self._note_end)

    def state(self) -> HomeAssistantState:
        if self._url is None:
            return HomeAssistantState("off")
        return HomeAssistantState("connected" if self._is_connected else "connecting")

    def problems(self) -> Iterable[Finding]:
        if self._link and not self._is_connected:
            text = f"The wall has no connection to the MQTT broker: {self._link.trouble}."
            yield Finding("mqtt", "broker", text, CONNECTING_S)
        elif self._url and not self._link and not _is_installed():
            yield Finding("mqtt", "package", f"{NEEDS_EXTRA}.")

    async def run(self) -> None:
        while True:
            self._changed.clear()
            if self._url and _is_installed():
                await self._serve(self._url)
            else:
                await self._changed.wait()

    async def close(self) -> None:
        if self._closing_link:
            await asyncio.to_thread(self._closing_link.wait_closed, GOODBYE_S)

    @property
    def _url(self) -> str | None:
        return self._wall.settings.current.mqtt

    @property
    def _is_connected(self) -> bool:
        return bool(self._link and self._link.connection)

    async def _serve(self, url: str) -> None:
        """Stay connected until the setting changes. If it is cleared, remove the device."""
        topics, loop = self._topics, asyncio.get_running_loop()
        commands = {topics.command(name): name for name in COMMANDS}

        def build_link() -> "BrokerLink":  # importing and loading certificates are both slow
            from wallcade.home_assistant.link import BrokerLink

            heard = [*commands, HOME_ASSISTANT_STATUS, topics.availability]
            return BrokerLink(Broker.at(url), heard, topics.availability, self._changed.set, loop)

        self._link = link = await asyncio.to_thread(build_link)
        link.open()
        connection = 0
        try:
            while self._url == url:
                self._changed.clear()
                inbox = link.take()
                for topic in (topic for topic in inbox if topic in commands):
                    await self._run_command(commands[topic], inbox[topic])
                has_restarted = inbox.get(HOME_ASSISTANT_STATUS) == ONLINE
                # The broker may send an earlier connection's will long after this one has begun.
                is_taken_for_gone = inbox.get(topics.availability) == OFFLINE
                if has_restarted or is_taken_for_gone or connection != link.connection:
                    connection, self._published = link.connection, {}
                if connection:
                    self._report(link, topics)
                await asyncio.sleep(PAUSE_S)
                await wait_for_event(self._changed, CHECK_INTERVAL_S)
        finally:
            self._link, self._closing_link = None, link
            self._disconnect(link, topics)

    def _disconnect(self, link: "BrokerLink", topics: Topics) -> None:
        """Say goodbye. The broker retains the last state, so players' names are cleared from it."""
        if self._url is None:
            for topic in (topics.discovery, topics.state, topics.availability):
                link.publish(topic, "")
        else:
            link.publish(topics.availability, OFFLINE)
            state = reports.wall_state(self._wall, []) | reports.NOBODY
            link.publish(topics.state, msgspec.json.encode(state))
        link.close()

    async def _run_command(self, command: str, text: str) -> None:
        try:
            await carry_out(self._wall, self._rounds, command, text)
        except Mistake as mistake:
            if self._warnings.take(asyncio.get_running_loop().time()):
                log.warning("The MQTT command `%s` was refused: %s", command, mistake.reason)

    def _report(self, link: "BrokerLink", topics: Topics) -> None:
        wall, encode = self._wall, msgspec.json.encode
        name = wall.settings.current.event_name or "Wallcade"
        url = f"{wall.server_url}/operator"
        games = device.game_options(wall.supervisor.titles).values()
        retained = {
            topics.discovery: encode(device.discovery(topics, name, url, games)),
            topics.state: encode(reports.wall_state(wall, self._problems())),
            topics.availability: ONLINE.encode(),
        }
        for topic, payload in retained.items():
            if payload != self._published.get(topic):
                link.publish(topic, payload)
        self._published = retained
        for ended, scores in self._ended:
            link.publish(topics.round, encode(reports.round_event(wall, ended, scores)), False)
        self._ended.clear()

    def _note_scores(
        self, scores: Sequence[Score], rounds: Mapping[str, LiveRound], tick: int | None
    ) -> None:
        for score in scores if self._is_connected else ():
            if not rounds[score.round].is_over:
                self._scores.setdefault(score.round, []).append(score)

    def _note_end(self, ended: LiveRound) -> None:
        """Queue a round's report. With no connection it is dropped, since it would come late."""
        scores = self._scores.pop(ended.id, [])
        if self._is_connected and not ended.demo and ended.seconds:
            self._ended.append((ended, scores))
            self._changed.set()

    @cached_property
    def _topics(self) -> Topics:
        """The topics, from a stored id, so that a renamed or moved wall stays the same device."""
        data = self._wall.data
        wall_id = data.read(ID_FILE, _parse_id, "Home Assistant will see a new device.")
        if wall_id is None:
            wall_id = secrets.token_hex(6)
            data.save(ID_FILE, f"{wall_id}\n".encode(), "the wall's id in Home Assistant")
        return Topics(wall_id)


def _parse_id(content: bytes) -> str:
    if not re.fullmatch(r"[0-9a-f]{12}", text := content.decode().strip()):
        raise ValueError("it is not an id")
    return text


def _is_installed() -> bool:
    return find_spec("paho") is not None


def _check_installed(settings: Settings) -> None:
    if settings.mqtt and not _is_installed():
        raise Mistake(NEEDS_EXTRA, field="mqtt", code="unavailable")
