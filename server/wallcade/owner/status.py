"""The wall's own part of the owner's state."""

from functools import cache
from heapq import nlargest
from itertools import islice
from operator import itemgetter

from segno.helpers import make_wifi

from wallcade.arcade.screens import wall_text
from wallcade.arcade.screens.attract import INVITATION
from wallcade.languages.phrasebook import LANGUAGES, Phrasebook
from wallcade.owner.messages import (
    ErrorStatus,
    GameStatus,
    Problem,
    SavedStatus,
    Status,
    TickStatus,
    VisitorStatus,
)
from wallcade.settings.model import WifiSection
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.visitors import Visitors

MAX_LISTED = 100  # for the seated and for the queue, each


def wall_status(
    wall: LiveWall,
    problems: list[Problem],
    tick: TickStatus,
    errors: list[ErrorStatus],
    commands: int,
) -> Status:
    """Build the status from the server's own data, so that it works while a game is stuck."""
    settings, clock, titles = wall.settings.current, wall.clock, wall.supervisor.titles
    shape, invitation = wall.supervisor.newest.wall, Phrasebook(settings.language).say(INVITATION)
    return Status(
        problems=problems,
        time=clock.time(),
        opens=clock.opens(),
        settings=settings.operator(),
        commands=commands,
        round=wall.rounds.current.number,
        visitors=_visitors(wall.visitors, settings.names),
        playing=len(wall.visitors.line_up.seated),
        waiting=len(wall.visitors.line_up.queue),
        watchers=wall.gateway.fanout.counts["watcher"],
        games=_playlist(wall),
        standing_message=wall.settings.standing_message,
        saved=[
            SavedStatus(game, titles.get(game, game), len(data))
            for game, data in sorted(wall.saved.by_game.items())
        ],
        tick=tick,
        errors=errors,
        wifi=settings.wifi.name if settings.wifi else None,
        wifi_password=settings.wifi.password if settings.wifi else None,
        wifi_qr=_wifi_qr(settings.wifi) if settings.wifi else None,
        languages=LANGUAGES,
        language_fits=not wall_text.unwritable(shape, invitation),
        unwritable=wall_text.unwritable(shape, settings.message),
        playlist=settings.playlist,
        only_game=settings.game,
        hours=settings.hours,
        timezone=settings.timezone,
        utc_offset_s=clock.utc_offset_s(),
        locked=wall.settings.locked,
    )


def _playlist(wall: LiveWall) -> list[GameStatus]:
    session, benched = wall.supervisor.newest, wall.visitors.line_up.playlist.benched
    return [
        GameStatus(
            source.name,
            session.titles.get(source.name, source.name),
            source.name in benched,
            refusal.reason if (refusal := session.refused.get(source)) else "",
        )
        for source in session.wanted
    ]


def _visitors(visitors: Visitors, names_allowed: bool) -> list[VisitorStatus]:
    def prominence(seated: tuple[int, int]) -> tuple[int, bool]:
        """Rank a crowd's leaders and chosen names first, as those may need moderating."""
        score = visitors.points.get(seated[0])
        return score.points if score else 0, bool(visitors.by_number[seated[0]].names.chosen)

    def status(number: int, seat: int | None, place: int | None) -> VisitorStatus:
        visitor, connection = visitors.by_number[number], visitors.connections.get(number)
        name = visitor.names.shown(names_allowed)
        return VisitorStatus(
            key=visitor.key,
            name=name,
            chosen=name == visitor.names.chosen,
            seat=seat,
            place=place,
            station=visitor.station is not None,
            connected=connection is not None,
            round_trip_ms=connection.round_trip_ms if connection else None,
        )

    line_up = visitors.line_up
    seated = sorted(nlargest(MAX_LISTED, line_up.seated.items(), prominence), key=itemgetter(1))
    return [
        *(status(number, seat, None) for number, seat in seated),
        *(status(n, None, place) for place, n in enumerate(islice(line_up.queue, MAX_LISTED), 1)),
    ]


@cache
def _wifi_qr(wifi: WifiSection) -> str:
    code = make_wifi(wifi.name, wifi.password or None, "WPA" if wifi.password else None)
    return code.svg_data_uri(omitsize=True, light="#fff", border=3)
