import pytest

from tests.support.scene import BotRace, LobbyRace, Race, Scene
from wallcade import Button, Dial
from wallcade.arcade.events import Bests, Switch, Vote
from wallcade.arcade.screens.attract import Best
from wallcade.arcade.screens.qr import qr_frame
from wallcade.kit.wall import Wall


class Trio(Race):
    max_players = 3


class Solo(Race):
    max_players = 1


def next_game(scene):
    while scene.show.phase == "results":
        scene.step()
    return scene.show.game


def test_twelve_players_each_get_a_turn_in_order_over_different_games():
    scene = Scene(Race, Trio, Solo, LobbyRace)
    scene.join(*range(1, 13))
    turns = []
    for _ in range(8):
        scene.until("play")
        turns.append((scene.show.game, sorted(scene.seated())))
        scene.win(scene.seated()[0])
        next_game(scene)
    assert turns == [
        ("race", [1, 2]),
        ("trio", [3, 4, 5]),
        ("solo", [6]),
        ("lobbyrace", [7, 8]),
        ("race", [9, 10]),
        ("trio", [1, 11, 12]),
        ("solo", [2]),
        ("lobbyrace", [3, 4]),
    ]


def test_the_game_with_the_most_votes_is_next_and_the_waiting_vote_too():
    scene = Scene(Race, Trio, Solo)
    scene.join(1, 2, 3)
    scene.win(1)
    scene.step(Vote(1, "trio"), Vote(2, "trio"), Vote(3, "solo"), Vote(2, "solo"))
    assert [(choice.game, choice.votes) for choice in scene.show.ballot] == [
        ("race", 0),
        ("trio", 1),
        ("solo", 2),
    ]
    assert scene.you[3].vote == "solo"
    assert next_game(scene) == "solo"
    assert scene.show.ballot == ()


def test_a_vote_out_of_time_or_for_no_game_is_refused():
    scene = Scene(Race, Trio)
    scene.join(1, 2)
    scene.step(Vote(1, "trio"))
    scene.win(1)
    scene.step(Vote(1, "chess"))
    assert scene.refusals[1] == ["there is no vote just now", "'chess' is not on the ballot"]


def test_only_those_who_will_play_have_a_vote():
    scene = Scene(Race, Trio)
    scene.join(1, 2)
    scene.connect(3)
    scene.win(1)
    scene.step(Vote(2, "trio"), Vote(3, "trio"))
    scene.leave(2)
    assert scene.refusals[3] == ["join first, and then vote"]
    assert [choice.votes for choice in scene.show.ballot] == [0, 0]


def test_a_knob_and_a_button_vote_and_a_press_left_over_from_play_does_not():
    scene = Scene(Race, Trio, Solo)
    scene.join(1, station=0)
    scene.win(1)
    scene.tap(1)
    while scene.you[1].controls[0].name != "choose":
        scene.step()
    assert scene.you[1].vote is None
    scene.move(1, "choose", delta=1 / 3)
    scene.tap(1, "vote")
    assert next_game(scene) == "solo"
    assert scene.you[1].controls[0].name == "tap"


def test_the_idle_wall_goes_through_every_game_with_its_best_score_and_the_qr_code():
    def watch(*events):
        scene = Scene(BotRace, Race, size=(32, 32), dt=0.25)
        scene.step(*events)
        steps = [scene.step() for _ in range(400)]
        return {step.show.game for step in steps}, {step.frame.tobytes() for step in steps}

    games, frames = watch()
    assert games == {"botrace", "race"}
    assert qr_frame(Wall(32, 32), "http://192.168.4.1:8080/play").tobytes() in frames
    _, low = watch(Bests({"race": Best(("Ada", 3), None)}))
    _, high = watch(Bests({"race": Best(("Ada", 8), None)}))
    assert low != high


def test_the_qr_code_is_shown_only_where_it_fits_clear_of_blocked_cells():
    url = "http://192.168.100.100:8080/play"
    assert qr_frame(Wall(27, 27), url) is not None
    assert qr_frame(Wall(26, 64), url) is None
    assert qr_frame(Wall(52, 34, ((16, 7, 10, 8), (35, 7, 10, 8))), url) is None
    assert qr_frame(Wall(64, 32, ((20, 0, 4, 8),)), url)[:, :20].max() == 0


def test_picking_or_skipping_keeps_the_players():
    scene = Scene(Race, Trio, Solo)
    scene.join(1)
    scene.step(Switch("solo"))
    assert (scene.show.game, scene.show.phase, scene.you[1].seat) == ("solo", "countdown", 0)
    scene.step(Switch())
    assert scene.show.game == "race"


def test_a_game_loaded_again_starts_at_once():
    scene = Scene(Race)
    scene.join(1)
    scene.tap(1)
    scene.hand_over(pick="race")
    assert (scene.show.phase, scene.show.players[0].score) == ("play", 0)


@pytest.mark.parametrize(
    ("side", "away", "dial"),
    [
        ("bottom", (0, -1), 0.9),
        ("left", (1, 0), 0.9),
        ("top", (0, 1), 0.1),
        ("right", (-1, 0), 0.1),
    ],
)
def test_on_the_floor_sticks_and_dials_follow_the_players_own_view(side, away, dial):
    scene = Scene(Race, sides=("bottom", side))
    scene.join(1, 2)
    scene.move(2, "move", (0.0, -1.0))
    scene.move(2, "slide", 0.7)
    scene.move(2, "slide", delta=0.2)
    assert scene.players[1].stick("move") == away
    assert scene.players[1].dial("slide") == pytest.approx(dial)
    assert scene.you[2].side == side


def test_on_the_floor_a_dial_that_aims_points_away_from_the_player():
    class Aim(Race):
        controls = {"tap": Button("Tap"), "slide": Dial("Aim", wraps=True)}

    scene = Scene(Aim, sides=("left",))
    scene.join(1)
    scene.move(1, "slide", 0.0)
    assert scene.players[0].dial("slide") == 0.25
