from pathlib import Path

import pytest

from wallcade_node import Mistake

SHOW = (Path(__file__).with_name("samples") / "matrix-show.xml").read_text()
BALL = '<model name="Top" DisplayAs="Sphere"/>'

# Two strings of nine, each in three strands, from the top left. Each LED's number is in its place.
ZIGZAG = [[0, 1, 2], [5, 4, 3], [6, 7, 8], [9, 10, 11], [14, 13, 12], [15, 16, 17]]
STRAIGHT = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11], [12, 13, 14], [15, 16, 17]]
SPELLINGS = [
    '<matrixmodel DisplayAs="{kind} Matrix" parm1="2" parm2="9" parm3="3" {more}/>',
    '<models><model DisplayAs="Matrix" Vertical="{vertical}" NumStrings="2" NodesPerString="9" '
    'StrandsPerString="3" {more}><subModel name="Half"/></model></models>',
]


def numbers(layout):
    leds = {place: led for led, place in enumerate(layout.places())}
    return [[leds[x, y] for x in range(layout.width)] for y in range(layout.height)]


@pytest.mark.parametrize("spelling", SPELLINGS, ids=["numbered", "named"])
@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("corner", ["TL", "TR", "BL", "BR"])
@pytest.mark.parametrize(("no_zig", "rows"), [("false", ZIGZAG), ("true", STRAIGHT)])
def test_a_matrix_runs_from_its_corner_in_its_direction(
    read, spelling, vertical, corner, no_zig, rows
):
    more = f'StartSide="{corner[0]}" Dir="{corner[1]}" NoZig="{no_zig}"'
    kind = "Vert" if vertical else "Horiz"
    layout = read(spelling.format(kind=kind, vertical=str(vertical).lower(), more=more))
    if vertical:
        rows = [list(column) for column in zip(*rows, strict=True)]
    down, across = (-1 if side in corner else 1 for side in "BR")
    assert numbers(layout) == [row[::across] for row in rows[::down]]


def test_a_matrix_starts_at_the_bottom_left_unless_it_says(read):
    assert numbers(read('<matrixmodel parm1="2" parm2="2"/>')) == [[2, 3], [0, 1]]


@pytest.mark.parametrize("row", [[0, 3, 1, 2], [0, 4, 1, 3, 2]])
def test_alternate_nodes_go_out_and_back_along_a_strand(read, row):
    assert numbers(read(f'<matrixmodel parm2="{len(row)}" AlternateNodes="true"/>')) == [row]


@pytest.mark.parametrize("kind", ["Tree Flat", "Tree 360", "Tree Ribbon", "Tree"])
def test_a_tree_alone_is_the_grid_of_its_strands(read, kind):
    text = (Path(__file__).with_name("samples") / "tree-as-grid.xmodel").read_text()
    layout = read(text.replace("Tree Flat", kind))
    assert (layout.width, layout.height) == (4, 4)
    assert layout.cells.tolist() == [12, 8, 4, 0, 1, 5, 9, 13, 14, 10, 6, 2, 3, 7, 11, 15]


def test_a_trees_strands_may_run_round_it(read):
    tree = '<treemodel parm1="2" parm2="9" parm3="3" StartSide="T" StrandDir="Horizontal"/>'
    assert numbers(read(tree)) == ZIGZAG


def test_a_model_of_a_show_is_chosen_by_name(read):
    assert numbers(read(SHOW, model="Wall")) == ZIGZAG
    assert numbers(read(SHOW, model="Dot")) == [[0, 1]]


def test_a_show_with_several_models_asks_which_by_listing_them_all(read):
    with pytest.raises(Mistake, match=r"--model.*`Wall`.*`Dot`.*cannot be read: `Top` \(Sphere\)"):
        read(SHOW.replace("</models>", f"{BALL}</models>"))


@pytest.mark.parametrize("kind", ["Sphere", "Star"])
def test_the_only_matrix_is_used_with_a_warning_that_names_the_others(read, caplog, kind):
    other = f'<model name="Top" DisplayAs="{kind}"/>'
    assert numbers(read(f'<x>{other}<matrixmodel name="Wall" parm2="2"/></x>')) == [[0, 1]]
    assert f"model `Wall` (Matrix), and leaving out `Top` ({kind})" in caplog.text


@pytest.mark.parametrize(
    ("name", "words"),
    [("Top", "cannot be read: `Top`"), ("Wall", "2 models are named"), ("wall", "mean `Wall`")],
)
def test_a_name_that_gives_no_one_readable_model_is_refused(read, name, words):
    with pytest.raises(Mistake, match=words):
        read(f'<x>{BALL}<matrixmodel name="Wall"/><matrixmodel name="Wall"/></x>', model=name)
