from pathlib import Path

import pytest

from wallcade_node import Mistake
from wallcade_node.config.node_file import read_config

YARD = Path(__file__).with_name("samples") / "yard-show.xml"
ROOF, POST = [(0, 0), (1, 0), (2, 0)], [(4, 2), (4, 1)]


def show(roof="", post="", more=""):
    return f"""<xrgb>
      <model name="Roof" DisplayAs="Single Line" parm2="3" WorldPosX="100" WorldPosY="70" X2="20"
        StartChannel="{roof}"/>
      <model name="Post" DisplayAs="Vert Matrix" parm2="2" WorldPosX="140" WorldPosY="55"
        ScaleY="10" StartChannel="{post}" {more}/>
      <model name="Bell" DisplayAs="Circle" parm2="2" StartChannel=">Roof:1"/>
      <model name="Cane" DisplayAs="Candy Canes" StartChannel=">Roof:1"/>
      <modelGroup name="Porch" models="Roof,Post,Porch"/>
    </xrgb>"""


@pytest.mark.parametrize(
    ("roof", "post", "places"),
    [
        ("", "", ROOF + POST),
        ("7", "1", POST + ROOF),
        ("!Yard:31", "!Yard:43", [*ROOF, None, *POST]),
        ("#2:1", ">Roof:1", ROOF + POST),
        ("@Post:10", "#10.0.0.9:2:1", [*POST, None, *ROOF]),
        ("1", ">Bell:1", [*ROOF, None, None, *POST]),
        (">Post:1", ">Cane:1", POST + ROOF),
    ],
)
@pytest.mark.parametrize("names", ["Roof, Post", "Porch", "Roof,Porch,"])
def test_models_are_placed_as_in_the_show_and_wired_by_channel(read, names, roof, post, places):
    assert read(show(roof, post), model=names).places() == places


@pytest.mark.parametrize(
    ("text", "names", "words"),
    [
        (show("1", "7"), "Porch", "`Roof` and `Post` use the same channels"),
        (show("1", "11"), "Porch", "3 channels each"),
        (show("1", "10", 'StringType="RGBW Nodes"'), "Porch", "3 channels each"),
        (show("!A:1", "!B:10"), "Porch", "how far apart"),
        (show("1", ">Cane:1"), "Porch", "how far apart"),
        (show(">Post:1", ">Roof:1"), "Porch", "depends on itself"),
        (show(more='parm3="0"'), "Porch", "in `Post`, "),
        (show(), "Roof,Bell", "in `Bell`, there is no position"),
        (show(), "Roof,Cane", "cannot be read: `Cane`"),
        (show(), "Roof,post", "mean `Post`"),
        (show(), "Roof/Left", "submodel"),
        (show(), ",", "holds no models"),
    ],
    ids=lambda value: value[:20],
)
def test_models_that_cannot_share_a_wire_are_refused_with_the_cause(read, text, names, words):
    with pytest.raises(Mistake, match=words):
        read(text, model=names)


def test_a_config_lights_a_whole_yard_from_one_output(tmp_path):
    config = tmp_path / "node.toml"
    config.write_text(
        f'[[output]]\ntype = "ddp"\nhost = "127.0.0.1"\nwiring = "{YARD}"\nmodel = "All"\n'
    )
    layout = read_config(config).outputs[0].layout
    places = layout.places()
    assert len(set(places)) == len(places) == 962
    assert places[0][0] == 0  # the roof's left end
    assert places[216][1] == layout.height - 1  # the foot of the first arch
    assert places[656 + 25][1] == 0  # the tip of the star
