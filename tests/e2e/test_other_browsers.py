"""The pages in WebKit and Firefox: joining, each kind of control, reconnecting and sound."""

import pytest

from tests.e2e.test_crowd_pages import EASEL, PAINTING
from tests.support.other_browsers import firefox, webkit
from tests.support.probe import PROBE

pytestmark = pytest.mark.browser

CONTROLS = """{
    "move": Stick("Move"),
    "aim": Dial("Aim", wraps=True),
    "slide": Dial("Slide"),
    "fire": Button("Fire"),
}"""
NOTE_SOUND = """
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  document.body.dataset.played = this.buffer.getChannelData(0).some(Boolean);
  start.call(this, at);
};
"""


@pytest.fixture(params=[webkit, firefox])
def page(request, tmp_path):
    with request.param(tmp_path) as page:
        yield page


@pytest.fixture
def server(serve, tmp_path):
    game = tmp_path / "probe.py"
    game.write_text(PROBE.replace("CONTROLS", CONTROLS))
    return serve("--game", game, "--size", "20x16")


def join(page, url):
    """A click goes to a place on the screen, so the page's layout must have settled first."""
    page.goto(f"{url}/play")
    page.wait_for("document.body.dataset.connection", "live")
    page.wait_for("document.body.dataset.phase", "attract")
    page.wait_for("document.querySelector('#name').textContent !== ''")
    page.click("#join")
    # The page also sends its controls again when it hears that play has begun.
    page.wait_for("document.body.dataset.phase", "play")


def test_a_visitor_plays_across_a_restart_and_then_watches_with_sound(page, server):
    join(page, server.url)
    page.wait_for_text("#message", "move=0,0 aim=0.50 slide=0.50")

    page.press("[data-control=move]", 0.5, 0.8)
    page.move("[data-control=move]", 0.5, 0.2)
    page.wait_for_text("#message", "move=0,-1 aim=0.50 slide=0.50")
    page.lift()
    page.click("[data-control=aim]", 0.9)
    page.click("[data-control=slide]", 0.95)
    page.press("[data-control=fire]")
    page.wait_for_text("#message", "move=0,0 aim=0.25 slide=1.00 fire")
    page.lift()
    page.wait_for_text("#score", "1")

    server.restart()

    page.wait_for_text("#score", "0")
    page.wait_for_text("#message", "move=0,0 aim=0.50 slide=0.50")
    page.click("[data-control=fire]")
    page.wait_for_text("#score", "1")

    page.click("#leave")
    page.wait_for("document.body.dataset.view", "join")
    page.goto(server.url)
    page.wait_for("document.body.dataset.connection", "live")
    page.run(NOTE_SOUND)
    page.click("#sound")

    page.wait_for("document.body.dataset.played", "true")


def test_a_visitor_chooses_a_colour_and_slides_to_a_pixel(page, serve, tmp_path):
    game = tmp_path / "easel.py"
    game.write_text(EASEL.replace("CONTROLS", PAINTING))
    join(page, serve("--game", game, "--size", "16x16").url)
    page.wait_for_text("#message", "ready")

    page.click(".option:nth-child(7)")
    page.wait_for_text("#message", "ink 6")
    page.press(".point .panel", 2.5 / 16, 9.5 / 16)
    page.move(".point .panel", 5.5 / 16, 8.5 / 16)
    page.lift()
    page.wait_for_text("#message", "touch 1 at 5,8")
