import base64
import json
import math
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wallcade_node import Mistake
from wallcade_node.wiring.files import lay_out_file
from wallcade_node.wiring.grid import grid
from wallcade_node.wiring.layout import Hints


def backup(**maps):
    files = {f"/pixelmap.{end}": base64.b64encode(data).decode() for end, data in maps.items()}
    return json.dumps({"files": files})


# All of these describe one 3x2 serpentine.
SNAKE = [(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (0, 1)]
PANELS = '{"hw":{"led":{"matrix":{"panels":[{"w":3,"h":2,"s":true,"b":false,"x":0,"y":0}]}}}}'
SCRIPT = b"function (pixelCount) { return [] }"
COMPILED = struct.pack("<3I12H", 2, 2, 24, *(n for x, y in SNAKE for n in (x * 32767, y * 65535)))
FILES = [
    backup(txt=json.dumps(SNAKE).encode()),
    backup(txt=SCRIPT, dat=COMPILED),
    backup(dat=struct.pack("<3I12B", 1, 2, 12, *(n for x, y in SNAKE for n in (x * 127, y * 255)))),
    "index,u,v\n" + "".join(f"{n},{x / 4},{y / 4}\n" for n, (x, y) in enumerate(SNAKE)),
    "Caf\xe9\r\nV;U;Index\r\n;;\r\n"
    + "".join(f"{y},5;{x},25;{n}\r\n" for n, (x, y) in reversed(list(enumerate(SNAKE)))),
    "index,x,y,z,xn,yn,zn,error\n"
    + "".join(f"{n},{x},{y},1,0,0,1,0.{n}\n" for n, (x, y) in enumerate(SNAKE)),
    '<matrixmodel parm1="1" parm2="6" parm3="2" StartSide="T" DisplayAs="Horiz Matrix"/>',
    '{"n": "caf\xe9 //,]", "width": 3, "height": 2, "map":\r\n [0, 1, 2, 5, 4, 3]}',
    '// mine\n{"width": "3", "map": [0, 1, 2, /* back */ 5, 4, 3.0,],}',
    PANELS,
    '<?xml version="1.0" encoding="UTF-8"?><custommodel parm1="3" CustomModel="1, 2,3;6,5,4"/>',
    '<custommodel CustomModel="9" CustomModelCompressed="1,0,0;2,0,1;3,0,2;4,1,2;5,1,1;6,1,0"/>',
    '<xrgb><model DisplayAs="Tree"/><model DisplayAs="Custom" CustomModel="1,2,3;6,5,4"/></xrgb>',
    json.dumps([{"point": [1 - x / 8, 0, -y / 8]} for x, y in SNAKE]),
    json.dumps([[x * 25.4 + 7, y * 100] for x, y in SNAKE]).replace("]]", "],\n]"),
]
RING = json.dumps([[math.sin(n * math.pi / 12), math.cos(n * math.pi / 12)] for n in range(24)])
SHOW = '<x><custommodel name="A" CustomModel="1"/><custommodel name="B" CustomModel=",1"/></x>'
REFUSALS = [
    (backup(), "has no map"),
    (backup(txt=SCRIPT), "JavaScript"),
    (backup(txt=b"7"), "not a list"),
    (backup(dat=COMPILED[:-1]), "damaged"),
    (backup(dat=b""), "damaged"),
    ('{"files": {"/pixelmap.txt": 7}}', "not base64"),
    ("index,u,v\n", "no LEDs"),
    ("index,u,v\n0,1,1\n\n1,2", "line 4: `v` should be a number"),
    ("index,u,v\n0,1,1\n0,2,2", "line 3: `index` 0 is there twice"),
    ("index,u,v\n-1,1,1", "negative"),
    ("index,u,v\n999999999,1,1", "262,144"),
    ("index,u,v\n" + "1" * 200_000, "broken CSV"),
    ('{"hw":{"led":{"matrix":{"pw":2,"ph":2,"mph":2,"panels":[{}]}}}}', "lists only 1"),
    ('<matrixmodel parm1="1" parm2="7" parm3="2"/>', "2 equal strands"),
    ('<matrixmodel parm3="0"/>', "`parm3` is 0"),
    ('<matrixmodel parm1="99999" parm2="99999"/>', "262,144"),
    ('<matrixmodel StringType="Single Color White"/>', "no single pixels"),
    ('<spheremodel name="Ball" DisplayAs="Sphere"/>', "cannot be read: `Ball` (Sphere)"),
    ("<svg/>", "It has none"),
    (" \n", "empty"),
    ("[]", "no LEDs"),
    ("[null]", "no LEDs"),
    ('{"map": [-1], "width": 1}', "no LEDs"),
    ('{"map": [1, 0]}', "--width N (in a config, `width`)"),
    ("[1, 0, -1]", "--wiring"),
    (RING, "--width 15 --height 15"),
    ("[[0, 0, 0], [1, 1, 0], [0, 1, 1]]", "3D"),
    ('<custommodel CustomModel="1|2"/>', "3D"),
    (SHOW, "--model"),
    (json.dumps([[n, n * 7 % 600] for n in range(600)]), "Give a grid"),
    ("// a ring\nfunction (pixelCount) { return [] }", "JavaScript"),
    ("[[0, 0],\n [1 0]]", "line 2"),
    ("[[0, NaN]]", "LED 0"),
    ('{"map": [0, "x"], "width": 2}', "entry 1"),
    ('{"hw": {"led": {}}}', "no 2D panels"),
    ('{"map": [0], "width": 513, "height": 512}', "262,144"),
    ('{"map": [99999999999999999999999], "width": 1}', "262,144"),
    ('<custommodel CustomModelCompressed="1,99999,99999"/>', "262,144"),
    (PANELS.replace('"w":3', '"w":1e9'), "262,144"),
    (" " * 5_000_001, "5 MB"),
    ("[" * 100_000, "nested"),
    ("<a>" * 100_000, "nested"),
    ('["/' + '\\"' * 500_000, "broken JSON"),
    ('<!DOCTYPE a [<!ENTITY b "1">]><custommodel CustomModel="&b;"/>', "DOCTYPE"),
    ("\x89PNG\r\n", "neither JSON nor XML"),
]


SAMPLES = {
    "matrix.xmodel": [(2, 1), (2, 0), (1, 0), (1, 1), (0, 1), (0, 0)],
    "early-cfg.json": [(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (2, 1)],
    "twice-ledmap.json": [(0, 1), (1, 1), (2, 1)],
    "camera.csv": [(0, 0), (1, 0), None, (0, 1)],
    "backup.pbb": [(0, 0), (1, 0), (1, 1), (0, 1)],
}


@pytest.mark.parametrize("name", SAMPLES)
def test_files_in_the_form_that_other_programs_save_are_read(name):
    layout = lay_out_file(Path(__file__).with_name("samples") / name, Hints(), None)
    assert layout.places() == SAMPLES[name]


def test_an_led_that_a_camera_mapper_did_not_see_is_dark(read):
    text = (Path(__file__).with_name("samples") / "camera-map-unseen-led.json").read_text()
    scaled = (np.array(json.loads(text)) - (10, 10, 0)) * (1000, 1000, 65535)
    compiled = struct.pack("<3I36H", 2, 3, 72, *scaled.ravel())
    for layout in (
        read(text),
        read(text, width=4, height=3),
        read(backup(txt=text.encode())),
        read(backup(dat=compiled)),
    ):
        assert (layout.width, layout.height) == (4, 3)
        assert layout.cells.tolist() == [0, 1, 2, 3, 4, 5, -1, 7, 8, 9, 10, 11]


def test_several_unseen_leds_are_dark_when_another_is_at_the_cameras_edge(read):
    layout = read("[[9, 9, 1], [0, 9, 0], [9, 9, 0], [9, 9, 1], [9, 18, 0]]")
    assert layout.places() == [None, (0, 0), (1, 0), None, (1, 1)]


def test_a_second_layer_of_leds_is_not_taken_for_unseen_ones(read):
    cube = [[x, y, z] for z in (0, 1) for y in (1, 2) for x in (1, 2)]
    assert None not in read(json.dumps(cube), width=2, height=2).places()


def test_an_early_wled_config_chains_its_grid_of_panels(read):
    panels = [{}, {"r": True}, {}, {"r": True}]
    matrix = {"pw": 2, "ph": 1, "mph": 2, "mpv": 2, "pb": True, "pv": True, "ps": True}
    layout = read(json.dumps({"hw": {"led": {"matrix": matrix | {"panels": panels}}}}))
    assert layout.places() == [(0, 1), (1, 1), (1, 0), (0, 0), (2, 0), (3, 0), (3, 1), (2, 1)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_each_kind_of_file_is_known_by_its_content_however_it_was_saved(read, encoding):
    for text in FILES:
        layout = read(text, encoding)
        assert (layout.width, layout.height, layout.places()) == (3, 2, SNAKE), text


@pytest.mark.parametrize(("text", "words"), REFUSALS, ids=[words for _, words in REFUSALS])
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(read, text, words):
    with pytest.raises(Mistake, match=r"wiring\.txt: ") as caught:
        read(text)
    assert words in str(caught.value).partition("wiring.txt")[2]


def test_the_setting_that_a_refusal_names_resolves_it(read, tmp_path):
    (tmp_path / "cfg.json").write_text(PANELS)
    gapped = [(0, 0), None, (2, 1), (1, 1), (0, 1)]
    assert read("[1,-1,0,1,1,1]", wiring=str(tmp_path / "cfg.json")).places() == gapped
    assert read("[1,-1,0,1,1,1]", wiring="serpentine", width=3).places() == gapped
    assert read(RING, width=15, height=15).places()[::6] == [(7, 14), (14, 7), (7, 0), (0, 7)]
    assert read(SHOW, model="B").places() == [(1, 0)]


def test_numbers_that_a_file_leaves_out_are_dark_leds(read):
    assert read('<custommodel CustomModel="3,,1,1"/>').places() == [(2, 0), None, (0, 0)]
    assert read("[[0, 0], null, [1, 0], [3, 0]]").places() == [(0, 0), None, (1, 0), (3, 0)]


@given(st.integers(1, 40), st.integers(1, 40), st.floats(1, 1e4), st.sampled_from([2, 3, 15]))
def test_points_on_a_grid_give_that_grid_in_any_units_and_rounding(read, w, h, unit, digits):
    places = grid(w, h, "serpentine").places()
    points = [[round(x / w * unit - 3, digits), round(y / h * unit, digits)] for x, y in places]
    assert read(json.dumps(points)).places() == places


@pytest.mark.parametrize("pitch_cm", [100 / 60, 2.5, 100 / 30])
def test_points_in_whole_centimetres_give_their_grid(read, pitch_cm):
    for width in range(4, 70):
        places = grid(width, 5, "rows").places()
        points = np.rint(np.multiply(places, pitch_cm))
        assert read(json.dumps(points.tolist())).places() == places


@pytest.mark.parametrize("columns", [(0, 1, 3, 4), (0, 2, 3, 4), (0, 1, 2, 4, 5, 6), (0, 1, 9, 10)])
def test_empty_columns_are_kept(read, columns):
    places = [(x, y) for y in range(3) for x in columns]
    assert read(json.dumps(places)).places() == places


@pytest.mark.slow
@given(st.integers(8, 40), st.integers(8, 40), st.integers(0), st.sampled_from([1, 15]))
def test_measured_points_give_the_grid_that_they_scatter_round(read, w, h, seed, digits):
    places = grid(w, h, "columns").places()
    errors = np.random.default_rng(seed).uniform(-0.2, 0.2, (len(places), 2))
    points = places + errors.round(digits)
    assert read(json.dumps(points.tolist())).places() == places
