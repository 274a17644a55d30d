"""Builds the `show` message, which tells everyone about the current round."""

from wallcade.arcade.phases import DECIDED, SEATING, Phase, Phases
from wallcade.arcade.verdict import Verdict
from wallcade_shared.protocol import Show

SHOWN_AS = {phase: phase.name.lower() for phase in Phase} | {
    Phase.SAVING: "play",
    Phase.VOTE: "results",
}
UNDECIDED = Verdict()


def show_of(phases: Phases) -> Show:
    current, game = phases.current, phases.current.game
    music = current.round.music if phases.phase in SEATING else None
    verdict = current.verdict if phases.phase in DECIDED else UNDECIDED
    players = current.board.listed(verdict.winner)
    return Show(
        game=game.name,
        phase=SHOWN_AS[phases.phase],
        players=players,
        waiting=len(phases.seats.queue),
        sounds=tuple(game.sounds.values()),
        loop=game.sounds.get("idle" if current.demo else music or ""),
        title=game.title,
        instructions=game.instructions,
        countdown=phases.seconds_left(),
        winner=verdict.winner,
        ballot=phases.ballot.choices() if phases.ballot else (),
        seats=game.seats,
        winners=tuple(row.seat for row in players if row.seat in verdict.seats),
        playing=len(current.board.rows),
        teams=current.round.teams,
        headline=current.round.announcement if phases.phase is Phase.PLAY else verdict.headline,
        winning_team=verdict.team,
    )
