"""What a crowd is shown and told, and how little of it a tick looks at."""

import msgspec
import pytest

from tests.support.flags import Flags
from tests.support.scene import Race, Scene, arrival, lined_up
from wallcade.arcade import player_updates
from wallcade.arcade.events import Configure, Delay, Drop, Join, Leave, Move, Rename, Switch, Vote
from wallcade.arcade.line_up import LineUpChanges
from wallcade.arcade.results import RESULTS_S, TIE, Results
from wallcade.arcade.screens import wall_text
from wallcade.arcade.seated_round import SCORED_PER_S
from wallcade.arcade.seating.seats import BACK, EXPIRIES_PER_STEP, OUT
from wallcade.arcade.seating.turns import IDLE_ALONE_S
from wallcade.arcade.usher import SEATED_PER_S
from wallcade.languages.phrasebook import Phrasebook
from wallcade.settings.model import OperatorSettings
from wallcade_shared.protocol import LEADERS, Input


def crowd(size, *games, **options):
    """Visitors 1 to `size` in play, each in the seat one below their number."""
    scene = Scene(*games or [Flags], **options)
    scene.step(*(event for v in range(1, size + 1) for event in (arrival(v), Join(v))))
    scene.until("play")
    scene.wait(1)
    assert scene.show.playing == size
    return scene


def touch(visitor, times=1):
    return [Move(visitor, Input("spot", (visitor % 16, 2)))] * times


def announced(scene, language="en"):
    words = Phrasebook(language)
    return Results(scene.arcade.wall, words, scene.arcade.phases.current).announcement(words)


def finishing(winner, headline=""):
    class Ending(Flags):
        def update(self, dt):
            if any(event.control == "end" for _, event in self.inputs()):
                self.finish(winner(self), headline)
            super().update(dt)

    return Ending


@pytest.mark.parametrize(("size", "listed"), [(64, 64), (65, LEADERS)])
def test_the_show_lists_everyone_up_to_64_and_then_the_leaders(size, listed):
    scene = crowd(size)
    scene.step(*touch(60, 2), *touch(50))
    assert (scene.show.playing, len(scene.show.players)) == (size, listed)
    assert {59, 49} < {row.seat for row in scene.show.players}
    assert [(team.name, team.score) for team in scene.show.teams] == [("Sun", 0), ("Moon", 3)]
    assert sum(team.size for team in scene.show.teams) == size


@pytest.mark.parametrize(("size", "hz"), [(4, 30), (500, 10), (1000, 5)])
def test_each_player_hears_their_score_rank_team_and_mark_within_two_seconds(size, hz):
    scene = crowd(size)
    scene.step(*touch(2, 2), *touch(3), *touch(4))
    scene.wait(2)
    told = [(you.score, you.rank, you.team, you.mark) for you in map(scene.you.get, (1, 2, 3, 4))]
    assert told == [(0, 4, 0, None), (2, 1, 1, (2, 2)), (1, 2, 0, (3, 2)), (1, 2, 1, (4, 2))]
    assert {you.input_hz for you in scene.you.values()} == {hz}
    assert len(msgspec.msgpack.encode(scene.show)) < 2000


def test_a_thousand_are_seated_a_few_a_tick_and_all_before_the_start():
    class Counting(Flags):
        def on_start(self):
            self.at_start = len(self.players)

    scene = crowd(1000, Counting)
    assert scene.step(Switch()).show.playing <= 2 * SEATED_PER_S * scene.arcade.dt
    while scene.show.phase != "play":
        before = scene.show.playing
        scene.move(999, "ink", 1)
        assert scene.show.playing - before <= SEATED_PER_S * scene.arcade.dt + 1
        assert all(you.seat is not None for you in scene.last.yous.values())
    assert (scene.arcade.phases.current.round.game.at_start, scene.refusals) == (1000, {})


def test_a_tick_looks_at_no_more_of_a_thousand_than_of_a_hundred(monkeypatch):
    looks = []

    class Watched(Flags):
        def controls_for(self, player):
            looks.append(player)
            return self.controls

    def looks_in_a_second(size):
        scene = crowd(size, Watched, dt=1 / 60)
        looks.clear()
        for _ in range(60):
            scene.step(*touch(7))
            [round_] = scene.last.report.rounds
            assert (len(scene.last.report.points), len(round_.calls)) == (1, 2)
        return len(looks)

    you = player_updates.You
    monkeypatch.setattr(player_updates, "You", lambda **told: looks.append(told) or you(**told))
    assert looks_in_a_second(1000) < looks_in_a_second(100) * 1.3


def test_every_score_of_a_thousand_is_kept_once():
    scene = crowd(1000)
    scene.step(*(move for visitor in range(1, 1001) for move in touch(visitor, visitor % 3)))
    scene.wait(2)
    scene.step(*map(Leave, range(1, 101)))
    assert len(scene.points) == sum(visitor % 3 > 0 for visitor in range(101, 1001))
    scene.tap(500, "end")
    scene.until("results")
    kept = sorted((int(score.names.given.split()[1]), score.points) for score in scene.scores)
    assert kept == [(v, v % 3) for v in range(1, 1001) if v % 3 or v > 100]
    assert scene.points == {}


def test_the_idle_of_a_crowd_are_warned_and_then_make_way():
    scene = crowd(70, dt=0.5)
    scene.wait(IDLE_ALONE_S - 5)
    assert {you.note for you in scene.you.values()} == {"Still there? Move to keep your seat"}
    scene.step(*touch(9))
    scene.wait(8)
    assert scene.seated() == [9]


def test_a_teams_win_is_told_to_the_wall_and_to_its_players():
    scene = crowd(100)
    scene.tap(2, "end")
    assert (scene.show.headline, scene.show.winning_team) == ("", None)
    scene.until("results")
    scene.wait(1)
    show = scene.show
    assert (show.headline, show.winning_team, show.winner) == ("Moon takes the wall", 1, None)
    assert show.winners == tuple(range(1, LEADERS, 2))
    assert all(you.won == (you.team == 1) for you in scene.you.values())
    assert announced(scene) == ("Moon takes the wall", [show.teams[1].color])


@pytest.mark.parametrize(
    ("winner", "headline", "language", "text"),
    [
        (lambda game: game.teams[0], "", "en", "Sun wins"),
        (lambda game: game.players[:2], "", "en", TIE),
        (lambda game: game.players[1:2], "", "en", "Visitor 2 wins"),
        (lambda game: None, "", "en", TIE),
        (lambda game: None, "", "de", "Unentschieden!"),
        (lambda game: None, "Best ever 12", "de", "Rekord 12"),
        (lambda game: game.teams[0], "\U0010fffd {}", "en", "Sun wins"),
    ],
)
def test_the_wall_says_how_a_round_ended(winner, headline, language, text):
    scene = crowd(3, finishing(winner, headline))
    scene.step(Configure(OperatorSettings(language=language)))
    scene.tap(1, "end")
    scene.until("results")
    assert announced(scene, language)[0] == text
    assert not wall_text.unwritable(scene.arcade.wall, text)


def test_no_piece_is_ringed_on_the_results():
    scene = crowd(2)
    scene.step(*touch(1))
    scene.wait(0.5)
    assert scene.you[1].mark == (1, 2)
    scene.tap(1, "end")
    scene.until("results")
    scene.wait(0.5)
    assert scene.you[1].mark is None


def test_players_who_tie_for_the_lead_are_not_told_that_the_game_is_over():
    scene = crowd(2, Race)
    scene.tap(1)
    scene.tap(2)
    scene.arcade.phases.current.round.call_time()
    scene.until("results")
    assert (announced(scene)[0], scene.show.winners) == (TIE, (0, 1))


@pytest.mark.parametrize(
    ("winner", "teams"), [(lambda g: g.teams[1], [1]), (lambda g: None, [0, 1])]
)
def test_a_tie_shows_both_teams_colours_and_a_win_only_one(winner, teams):
    scene = crowd(4, finishing(winner, ""))
    scene.tap(1, "end")
    scene.until("results")
    assert announced(scene)[1] == [scene.show.teams[index].color for index in teams]


def test_the_show_has_what_a_game_announces_in_play_alone_and_never_a_card():
    class Asking(finishing(lambda game: None)):
        def update(self, dt):
            self.announce("Who is the spy?")
            for player in self.players:
                self.card(player, "You are", secret=True)
            super().update(dt)

    demo = Scene(Asking)
    demo.wait(5)
    assert (demo.show.phase, demo.show.headline) == ("attract", "")
    scene = crowd(2, Asking)
    assert scene.show.headline == "Who is the spy?"
    assert b"You are" not in msgspec.json.encode(scene.show)
    scene.step(Move(1, Input("end", True)))
    scene.until("results")
    assert scene.show.headline == ""


def test_the_results_wait_for_a_long_headline_but_not_for_ever():
    def results_s(headline):
        scene = crowd(1, finishing(lambda game: None, headline))
        scene.tap(1, "end")
        scene.until("results")
        return scene.until("countdown")

    short, long, endless = map(results_s, ["Hi", "Sun and Moon are level at last", "x" * 200])
    assert short == pytest.approx(RESULTS_S, abs=0.1)
    assert short + 1 < long < endless <= 10.1


def test_a_winner_from_the_back_of_a_crowd_is_listed_under_their_new_name():
    scene = crowd(100, finishing(lambda game: game.players[-1]))
    scene.tap(1, "end")
    scene.until("results")
    scene.step(Rename(100, "Ada"))
    assert (scene.show.winner, scene.show.players[-1].name) == (99, "Ada")


def test_choices_and_points_mean_the_same_from_every_side_of_a_floor():
    scene = crowd(4, sides=("bottom", "top", "left", "right"))
    for visitor in range(1, 5):
        scene.move(visitor, "ink", 1.0)
        scene.move(visitor, "spot", (3.0, 5.0))
    assert {(p.choice("ink"), p.point("spot")) for p in scene.players.values()} == {(1, (3, 5))}
    assert [control.color for control in scene.you[1].controls[2:4]] == [(0, 255, 0), None]


def test_a_delay_follows_its_visitor_into_the_next_round_and_session():
    scene = crowd(2)
    scene.step(Delay(2, 0.15))
    for go_on in (scene.step, lambda: scene.tap(1, "end"), scene.hand_over):
        go_on()
        scene.wait(6)
        scene.until("play")
        scene.tap(1, "delay")
        scene.tap(2, "delay")
        assert [scene.you[visitor].note for visitor in (1, 2)] == ["0.000", "0.150"]


def test_on_a_wall_a_note_that_is_too_long_is_cut_with_one_complaint():
    scene = crowd(1)
    scene.players[0].note = "x" * 300
    complaints = [text for _ in range(3) for text in scene.step().report.complaints]
    assert (scene.you[1].note, scene.faults) == ("x" * 199 + "…", [])
    assert [text[:46] for text in complaints] == ["flags: A note may have at most 200 characters,"]


class Untidy(Race):
    def update(self, dt):
        super().update(dt)
        if self.time > 1:
            self.finish()


@pytest.mark.parametrize(("size", "winner"), [(1, None), (2, 0)])
def test_with_no_winner_given_a_sole_leader_wins_unless_they_played_alone(size, winner):
    scene = Scene(Untidy)
    scene.join(*range(1, size + 1))
    scene.tap(1)
    scene.until("results")
    assert (scene.show.winner, scene.you[1].won) == (winner, winner is not None)
    assert scene.scores[0].won == (winner is not None)


def test_with_no_winner_given_a_team_that_leads_alone_wins():
    scene = crowd(4, finishing(lambda game: None))
    scene.step(*touch(2))
    scene.tap(1, "end")
    scene.until("results")
    assert (announced(scene)[0], scene.show.winners) == ("Moon wins", (1, 3))


def test_a_change_of_seat_in_a_crowd_is_reported_alone():
    scene = crowd(300)
    assert scene.step().line_up is None
    assert scene.step(Leave(7)).line_up == LineUpChanges([(7, OUT)])
    step = scene.step(arrival(301), Join(301))
    assert step.line_up.moves == [(301, BACK), (301, 6)]
    assert step.report.rounds[-1].seated == [(301, 6)]


def ending_crowd(size):
    """Each has a point, and the first of their scores have just been reported."""
    scene = crowd(size, dt=1 / 60)
    scene.step(*(move for visitor in range(1, size + 1) for move in touch(visitor)))
    scene.tap(1, "end")
    assert 0 < len(scene.scores) < size
    return scene


def test_a_crowds_scores_come_over_several_ticks_and_all_before_the_results():
    scene = ending_crowd(1000)
    while scene.show.phase != "results":
        kept = sorted([*(score.visitor for score in scene.scores), *scene.points])
        assert kept == list(range(1, 1001))  # a crash now would lose none, and save none twice
        assert len(scene.step().report.scores) <= SCORED_PER_S / 60 + 1
    assert len(scene.scores) == 1000


def test_a_round_that_is_skipped_while_its_scores_are_saved_keeps_them_all():
    scene = ending_crowd(1000)
    scene.step(Switch())
    assert sorted(score.visitor for score in scene.scores) == list(range(1, 1001))
    assert scene.points == {}


def test_a_crowd_that_drops_at_once_is_let_go_over_several_ticks():
    scene = crowd(300, dt=0.5)
    scene.step(*map(Drop, range(2, 301)))
    while scene.show.playing > 1:
        before = scene.show.playing
        assert before - scene.step().show.playing <= EXPIRIES_PER_STEP
    assert lined_up(scene.standing) == [1]


def test_those_whom_the_end_of_a_round_finds_still_waiting_are_told_of_their_vote():
    scene = crowd(100, Flags, Race, type("Field", (Race,), {"max_players": 1000}), dt=1 / 60)
    scene.step(*(event for v in range(101, 901) for event in (arrival(v), Join(v))))
    scene.tap(1, "end")
    scene.until("results")
    scene.step(Vote(900, "field"))
    assert (scene.you[900].seat, scene.you[900].vote) == (None, "field")
