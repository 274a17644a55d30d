import pytest

from tests.support.scene import Race, Scene
from wallcade.arcade.events import Configure, Connect, Drop, Leave, Moderate, Rename
from wallcade.arcade.seating.names import Names
from wallcade.settings.model import OperatorSettings


@pytest.fixture
def scene():
    """Visitor 1 plays as Zoë, beside visitor 2."""
    scene = Scene(Race)
    scene.join(1, 2)
    scene.step(Rename(1, "Zoë"))
    return scene


def shown(scene):
    return [player.name for player in scene.show.players]


def test_a_chosen_name_reaches_the_wall_the_phone_the_game_and_the_server(scene):
    assert shown(scene)[0] == scene.you[1].name == scene.players[0].name == "Zoë"
    assert scene.last.renamed == {1: Names("Visitor 1", "Zoë")}
    assert scene.step().renamed == {}


def test_a_new_name_shows_at_once_even_in_the_results(scene):
    scene.win(1)
    scene.step(Rename(1, "Ada"))
    assert shown(scene)[0] == scene.you[1].name == "Ada"


def test_an_empty_name_goes_back_to_the_given_one(scene):
    scene.step(Rename(1, ""))
    assert shown(scene)[0] == "Visitor 1"


def test_a_score_is_kept_under_both_names(scene):
    scene.win(1)
    assert scene.scores[0].names == Names("Visitor 1", "Zoë")


def test_the_owner_takes_one_visitors_name_and_gives_it_back(scene):
    step = scene.step(Rename(2, "Bo"), Moderate(1, None))
    assert shown(scene) == [scene.you[1].name, scene.you[2].name] == ["Visitor 1", "Bo"]
    assert step.renamed[1] == Names("Visitor 1")
    scene.step(Moderate(1, "Zoë"))
    assert shown(scene) == ["Zoë", "Bo"]


def test_a_name_that_someone_here_has_is_refused_in_any_case(scene):
    step = scene.step(Rename(2, "ZOË"), Rename(1, "zoë"))
    assert step.refusals == {0: "someone here has that name already"}
    assert shown(scene) == ["zoë", "Visitor 2"]


def test_a_name_that_only_looks_like_someones_is_refused(scene):
    step = scene.step(Rename(2, "Z\u043eë"))
    assert step.refusals == {0: "someone here has that name already"}


def test_a_name_is_free_again_once_its_holder_has_taken_another(scene):
    scene.step(Rename(1, "Bo"), Rename(2, "Zoë"))
    assert shown(scene) == ["Bo", "Zoë"]


def test_one_who_returns_to_find_their_name_taken_has_their_given_name(scene):
    step = scene.step(Connect(3, Names("Visitor 3", "Zoë")))
    assert step.renamed == {3: Names("Visitor 3")}


def test_a_removed_name_leaves_the_results_even_if_its_owner_has_gone(scene):
    scene.win(1)
    scene.step(Leave(1), Drop(1))
    scene.step(Moderate(1, None))
    assert (scene.show.phase, shown(scene)[0]) == ("results", "Visitor 1")


def test_chosen_names_are_hidden_only_while_names_are_turned_off(scene):
    scene.step(Configure(OperatorSettings(names=False)), Rename(2, "Bo"))
    assert shown(scene) == ["Visitor 1", "Visitor 2"]
    assert scene.refusals[2] == ["names are turned off on this wall"]
    scene.hand_over()
    assert shown(scene)[0] == "Visitor 1"
    scene.step(Configure(OperatorSettings()))
    assert shown(scene) == ["Zoë", "Visitor 2"]
