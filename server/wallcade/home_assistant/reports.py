"""What Home Assistant is told of the wall and its rounds. Every name passes the censor."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from wallcade.arcade.seated_round import Score
from wallcade.home_assistant.device import ROUND_ENDED, game_options
from wallcade.wall.live_wall import LiveWall
from wallcade.wall.rounds import LiveRound

MAX_NAMES = 20  # in a crowd, those seated longest, or the best at the end of a round
NOBODY = {"playing": 0, "waiting": 0, "names": ()}


def wall_state(wall: LiveWall, problems: list[str]) -> dict[str, Any]:
    settings, line_up, censor = wall.settings.current, wall.visitors.line_up, wall.censor
    seated = (wall.visitors.by_number[number] for number in islice(line_up.seated, MAX_NAMES))
    return {
        "power": "OFF" if settings.blackout else "ON",
        "brightness": round(settings.brightness * 100),
        "volume": round(settings.volume * 100),
        "game": game_options(wall.supervisor.titles).get(wall.game),
        "playing": len(line_up.seated),
        "waiting": len(line_up.queue),
        "names": [
            censor.name(visitor.key, visitor.names.given, visitor.names.chosen)
            for visitor in seated
            if not censor.is_removed(visitor.key)
        ],
        "problems": problems,
    }


def round_event(wall: LiveWall, ended: LiveRound, scores: Iterable[Score]) -> dict[str, Any]:
    rows: list[dict[str, Any]] = []
    for score in sorted(scores, key=lambda score: (not score.won, -score.points)):
        visitor = wall.visitors.by_number.get(score.visitor)
        if visitor and not wall.censor.is_out_of(visitor.key, ended.id):
            name = wall.censor.name(visitor.key, score.names.given, score.names.chosen)
            rows.append({"name": name, "score": score.points, "won": score.won})
        if len(rows) == MAX_NAMES:
            break
    return {
        "event_type": ROUND_ENDED,
        "game": ended.game,
        "title": wall.supervisor.titles.get(ended.game, ended.game),
        "seconds": round(ended.seconds),
        "winners": [row["name"] for row in rows if row["won"]],
        "scores": rows,
    }
