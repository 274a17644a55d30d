from tests.support.scene import BotRace, LobbyRace, Race, Scene


def test_visitors_queue_in_order_of_arrival_when_the_seats_are_full():
    scene = Scene(Race)
    scene.join(1, 2, 3, 4)
    assert [(you.seat, you.place) for you in scene.you.values()] == [
        (0, None),
        (1, None),
        (None, 1),
        (None, 2),
    ]
    assert scene.show.waiting == 2
    scene.leave(1)
    assert scene.you[3].seat == 0
    scene.wait(0.3)
    assert scene.you[4].place == 1
    assert (scene.you[1].seat, scene.you[1].place) == (None, None)


def test_joining_twice_takes_one_seat():
    scene = Scene(Race)
    scene.join(1, 1)
    assert len(scene.show.players) == 1


def test_a_dropped_seat_is_held_for_twenty_seconds_with_its_controls_released():
    scene = Scene(Race)
    scene.join(1, 2, 3)
    scene.move(1, "tap", True)
    scene.move(1, "move", (1, 0))
    scene.move(1, "slide", 0.9)
    scene.drop(1)
    player = scene.players[0]
    assert (player.held("tap"), player.stick("move"), player.dial("slide")) == (False, (0, 0), 0.9)
    scene.wait(19.8)
    assert scene.you[3].place == 1
    scene.wait(0.3)
    assert scene.you[3].seat == 0


def test_one_who_comes_back_in_time_has_the_same_seat_and_score():
    scene = Scene(Race)
    scene.join(1, 2)
    scene.tap(2)
    scene.drop(2)
    scene.wait(15)
    del scene.you[2]
    scene.connect(2)
    scene.wait(10)
    assert scene.you[2].seat == 1
    assert scene.show.players[1].score == 1


def test_one_who_is_away_when_called_keeps_their_place_and_holds_nobody_up():
    scene = Scene(Race)
    scene.join(1, 2, 3, 4, 5)
    scene.drop(3)
    scene.leave(1)
    assert scene.you[4].seat == 0
    scene.connect(3)
    assert scene.you[3].place == 1


def test_the_arcade_is_empty_only_when_the_last_hold_is_over():
    scene = Scene(Race)
    scene.join(1)
    scene.drop(1)
    assert not scene.arcade.empty
    scene.wait(20)
    assert scene.arcade.empty
    assert scene.show.phase == "attract"


def test_a_bot_makes_up_the_number_gives_way_to_a_visitor_and_comes_back():
    scene = Scene(BotRace)
    scene.join(1)
    assert [player.bot for player in scene.show.players] == [False, True]
    scene.join(2)
    assert [player.bot for player in scene.show.players] == [False, False]
    scene.leave(1)
    assert [player.bot for player in scene.show.players] == [True, False]


def test_after_a_round_the_longest_seated_makes_way():
    scene = Scene(Race)
    scene.join(1, 2, 3)
    scene.win(1)
    scene.until("play")
    assert (scene.you[1].place, scene.you[2].seat, scene.you[3].seat) == (1, 1, 0)


def test_a_phone_leaves_a_stations_seat_for_last():
    scene = Scene(Race)
    scene.connect(1, station=0)
    scene.join(2)
    assert scene.you[2].seat == 1


def test_before_play_a_station_swaps_into_its_own_seat():
    scene = Scene(LobbyRace)
    scene.join(1)
    scene.join(2, station=0)
    assert (scene.you[1].seat, scene.you[2].seat) == (1, 0)
    assert [player.name for player in scene.show.players] == ["Visitor 2", "Visitor 1"]


class LongRace(Race):
    def setup(self):
        self.hold_seats(100)


def away_from_a_long_race():
    """Visitor 1 has scored, and has been away for longer than a seat is usually held."""
    scene = Scene(LongRace, dt=0.25)
    scene.join(1, 2)
    scene.until("play")
    scene.tap(1)
    scene.drop(1)
    scene.wait(60)
    return scene


def test_a_game_can_hold_a_seat_with_its_score_for_longer():
    scene = away_from_a_long_race()
    scene.join(3)
    scene.connect(1)
    assert (scene.you[1].seat, scene.you[1].score) == (0, 1)


def test_a_longer_hold_runs_out_too():
    scene = away_from_a_long_race()
    scene.wait(41)
    assert scene.seated() == [2]


def test_a_longer_hold_ends_with_the_results():
    scene = away_from_a_long_race()
    scene.win(2)
    scene.until("results")
    assert scene.seated() == [1, 2]
    scene.until("play")
    assert scene.seated() == [2]
