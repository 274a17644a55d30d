import doctest
import re
import runpy

from tests.support.harness import ROOT
from wallcade import Playtest
from wallcade.kit import physics

PAGE = (ROOT / "docs/authors/physics.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_pages_examples_print_what_it_says():
    examples = doctest.DocTestParser().get_doctest("".join(blocks("pycon")), {}, "physics", "", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_pages_game_can_be_played_to_its_end():
    names = runpy.run_path(ROOT / "examples" / "bricks.py")
    test = Playtest(names["Bricks"], size=(16, 16), tick_ms=100)
    test.run(600)
    assert test.winner.score == 8


def test_the_page_describes_every_public_name():
    assert [name for name in physics.__all__ if f"`{name}" not in PAGE] == []
