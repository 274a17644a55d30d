import gc

import pytest

from wallcade_node.config.node_file import read_config
from wallcade_shared.mistakes import Mistake

STATION = "[[station]]\nseat = 0\n"
KNOB = STATION + "knob = [17, 27]\n"
RINGS = '[rings]\ntype = "terminal"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[station]\nseat = 0", "write [[station]], with double brackets"),
        ("[[station]]\nknob = [17, 27]", "station[0]: add the missing key `seat`"),
        (STATION, "station[0]: give the station a `knob`, `buttons` or a `pad`"),
        (STATION + "knob = [17, 40]", "station[0].knob[1]: give a whole number from 0 to 27"),
        (STATION + "nob = [17, 27]", "Did you mean `knob`?"),
        (STATION + "buttons = [22]", "station[0].buttons: expected a table"),
        (STATION + "buttons = { a = { pin = 4, debounce = 5 } }", "Did you mean `debounce_ms`?"),
        (KNOB + KNOB, "station[1].seat: station[0] has seat 0 too"),
        (KNOB + 'invert = ["nob"]', "Did you mean `knob`?"),
        (KNOB + 'remap = { drop = "red" }', "the button `red`, which is not in `buttons`"),
        (KNOB + "ring = 16", "add a table [rings]"),
        (RINGS + KNOB, "as in ring = 16"),
        (RINGS + "width = 16\n" + KNOB + "ring = 16", "take out `width`"),
        (RINGS + KNOB + "ring = { leds = 8, top = 8 }", "from 0 to 7"),
    ],
)
def test_a_mistake_in_a_station_names_the_key_and_the_mend(tmp_path, text, message):
    (path := tmp_path / "node.toml").write_text(text)
    with pytest.raises(Mistake) as mistake:
        read_config(path)
    assert str(mistake.value).startswith(f"{path}: ")
    assert message in str(mistake.value)


def test_the_rings_make_one_output_as_long_as_them_all(tmp_path):
    second = "[[station]]\nseat = 1\npad = true\nring = { leds = 12, top = 3 }"
    (path := tmp_path / "node.toml").write_text(RINGS + KNOB + "ring = 16\n" + second)
    assert read_config(path).rings.led_count(32, 32) == 28
    gc.collect()  # msgspec can crash here on some unions of bounded numbers
