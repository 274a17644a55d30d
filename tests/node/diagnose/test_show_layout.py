import json

import pytest

from wallcade_node import Mistake
from wallcade_node.diagnose.show_layout import show_layout
from wallcade_node.wiring.layout import Hints

CONFIG = """
[[output]]
type = "ddp"
host = "127.0.0.1"
width = 3
height = 2
wiring = "serpentine"
holes = [[1, 1, 1, 1]]
skip = [0]
region = [4, 0, 2, 3]
rotation = 90

[[output]]
type = "ddp"
host = "127.0.0.1"
wiring = "columns"

[[output]]
type = "terminal"
"""
DRAWN = """\
node.toml: output[0] (ddp)

1→2→3
    ↓
5 · 4

3x2, 6 LEDs, 1 of them dark. The wire runs from LED 1 at (0, 0) to LED 5 at (0, 1).
It shows the 2x3 pixels of the wall from (4, 0), turned 90 degrees clockwise.

node.toml: output[1] (ddp)

0 2
↓↗↓
1 3

2x2, 4 LEDs. The wire runs from LED 0 at (0, 0) to LED 3 at (1, 1).
This output takes the wall's size. To draw it for your wall, add --width and --height.
It shows the whole wall.

node.toml: output[2] (terminal)
It takes a whole picture, so it has no wiring.
It shows the whole wall.
"""


@pytest.fixture
def show(tmp_path, capsys):
    def show(text, name="node.toml", as_json=False, model=None):
        (tmp_path / name).write_text(text)
        show_layout(tmp_path / name, Hints(2, 2, model), None, as_json=as_json)
        return capsys.readouterr().out.replace(f"{tmp_path}/", "")

    return show


def test_a_config_is_drawn_output_by_output(show):
    assert show(CONFIG) == DRAWN


@pytest.mark.parametrize("name", ["node.toml", "wall.txt"])
def test_a_config_of_any_name_gives_each_outputs_leds_as_json(show, name):
    assert json.loads(show(CONFIG, name, as_json=True))["outputs"] == [
        {"width": 3, "height": 2, "leds": [None, [0, 0], [1, 0], [2, 0], [2, 1], [0, 1]]},
        {"width": 2, "height": 2, "leds": [[0, 0], [0, 1], [1, 0], [1, 1]]},
        {"width": 2, "height": 2, "leds": None},
    ]


def test_a_mistake_in_a_config_is_explained_as_one(show):
    with pytest.raises(Mistake, match=r"put the line \[\[output\]\]"):
        show('type = "ddp"')


def test_a_flag_that_a_config_would_ignore_is_refused(show):
    with pytest.raises(Mistake, match="Leave out the flag"):
        show(CONFIG, model="Wall")


def test_a_wled_is_said_to_know_its_own_wiring(show):
    config = '[[output]]\ntype = "wled"\nhost = "127.0.0.1"'
    assert "tells its own size and wiring" in show(config)
    unknown = {"width": None, "height": None, "leds": None}
    assert json.loads(show(config, as_json=True)) == {"outputs": [unknown]}
