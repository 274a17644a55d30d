"""The end of a round on phones and screens: the result, the vote, the turn and the best scores."""

import pytest
from playwright.async_api import expect

from tests.support.harness import until

RACE = '''
from wallcade import Button, Game


class Race(Game):
    """The first to two taps wins."""

    title = "TITLE"
    max_players = 2
    controls = {"tap": Button("Tap")}

    def update(self, dt):
        for player in self.players:
            player.score += player.pressed("tap")
            if player.score == 2:
                self.finish(winner=player)

    def draw(self, canvas):
        canvas.pixel(0, 0, (255, 0, 0))
'''
# Goes on tapping as the ballot appears. It runs in the page, so that the taps keep their pace on a
# busy machine, and counts those that would have landed on a choice.
MASH = """
async () => {
  const hits = [];
  while (hits.length < 12) {
    dispatchEvent(new PointerEvent("pointerdown"));
    const box = document.querySelector(".choice")?.getBoundingClientRect();
    if (box) hits.push(document.elementFromPoint(box.x + 20, box.y + 20).closest(".choice"));
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  return hits.filter(Boolean).length;
}
"""
# A tapped button's colour fades for everyone, so that the shortest tap is seen. That is no motion.
WATCH_FOR_MOTION = """
() => {
  window.moved = [];
  for (const event of ["animationstart", "transitionrun"]) {
    addEventListener(event, ({ animationName, propertyName }) => {
      if (propertyName !== "background-color") window.moved.push(animationName ?? propertyName);
    });
  }
}
"""
ACTION, CROSS_RIGHT = 0, 15
PRESS_PAD = """
async (button) => {
  for (const down of [button, -1]) {
    const buttons = Array.from({ length: 16 }, (_, index) => ({ pressed: index === down }));
    navigator.getGamepads = () => [{ axes: [], buttons }];
    dispatchEvent(new Event("gamepadconnected"));
    await new Promise(requestAnimationFrame);
  }
}
"""


@pytest.fixture
def server(serve, tmp_path):
    for name in ("alpha", "beta", "gamma"):
        (tmp_path / f"{name}.py").write_text(RACE.replace("TITLE", name.title()))
    config = tmp_path / "wall.toml"
    config.write_text('playlist = ["alpha.py", "beta.py", "gamma.py"]')
    return serve("--config", config, "--size", "16x16")


async def pause(operator, paused):
    await operator.set(paused=paused)
    await until(lambda: operator.show["paused"] == paused)


async def test_the_seated_and_the_waiting_vote_and_the_next_game_calls_the_one_who_waited(
    server, browser, connect
):
    operator = await connect(server, "operator")
    screen = await browser.screen(server)
    winner, waiter = await browser.phone(server), await browser.phone(server, size=(568, 320))
    await waiter.page.evaluate(
        "() => { navigator.vibrate = () => (window.called = document.body.dataset.view); }"
    )
    loser = await connect(server, "player")
    # Only now, for the demos move on to other games while the pages load.
    await operator.pick("alpha")
    await loser.join()
    await winner.join()
    await waiter.join()
    name = await winner.page.locator("#name").inner_text()
    await expect(screen.locator("#waiting")).to_have_text("1 waiting")

    await winner.control("tap").tap()
    await expect(screen.locator("#scores .score")).to_have_text(["1", "0"])
    await winner.control("tap").tap()
    await until(lambda: operator.show["phase"] == "results")
    await pause(operator, True)

    await winner.page.get_by_role("button", name="Beta").tap()
    await expect(screen.locator(".votes")).to_have_text(["", "1", ""])
    for phone in (winner, waiter):
        await phone.page.get_by_role("button", name="Gamma").tap()
        await expect(phone.page.get_by_role("button", pressed=True)).to_contain_text("Gamma")
    await expect(screen.locator(".votes")).to_have_text(["", "", "2"])
    for period in ("today", "all"):
        await expect(screen.locator(f"#{period} li")).to_have_text([f"{name}2"])
    await expect(winner.page.locator("#instructions")).to_have_text("You scored 2 and won by 2")

    await loser.sio.call("vote", {"game": "gamma"})
    await waiter.page.evaluate(
        """() => new MutationObserver(() => (window.titles ??= []).push(document.title))
          .observe(document.querySelector("title"), { childList: true })"""
    )
    await pause(operator, False)
    await expect(winner.page.locator("#message")).to_have_text("You win!")
    await expect(screen.locator("#message")).to_contain_text(name)

    await expect(waiter.control("tap")).to_be_visible()
    await expect(screen.locator("#title")).to_have_text("Gamma")
    await expect(screen.locator("#ballot")).to_be_hidden()
    await expect(screen.locator("#bests")).to_be_hidden()
    assert await waiter.page.evaluate("called") == "queued"
    assert "▶ Your turn!" in await waiter.page.evaluate("titles")


async def test_a_thumb_still_mashing_as_the_round_ends_cannot_vote(server, browser, connect):
    operator = await connect(server, "operator")
    phone = await browser.phone(server)
    await phone.join()
    rival = await (await connect(server, "player")).join()
    await phone.page.evaluate(f"() => {{ window.mashing = ({MASH})(); }}")

    await rival.tap("tap")
    await until(lambda: any(player["score"] for player in rival.show["players"]))
    await rival.tap("tap")
    await until(lambda: operator.show["phase"] == "results")
    await pause(operator, True)

    assert await phone.page.evaluate("mashing") == 0
    await expect(phone.page.locator("#instructions")).to_contain_text("came #2 of 2")
    await phone.page.get_by_role("button", name="Beta").tap()
    await until(lambda: [choice["votes"] for choice in rival.show["ballot"]] == [0, 1, 0])


async def test_a_gamepad_steps_through_the_ballot_and_votes(server, browser, connect):
    operator = await connect(server, "operator")
    phone = await browser.phone(server)
    await phone.join()
    for score in ("1", "2"):
        await phone.control("tap").tap()
        await expect(phone.page.locator("#score")).to_have_text(score)
    await until(lambda: operator.show["phase"] == "results")
    await pause(operator, True)
    await expect(phone.page.locator(".choices:not([inert]) .choice")).to_have_count(3)

    for button in (CROSS_RIGHT, CROSS_RIGHT, ACTION):
        await phone.page.evaluate(PRESS_PAD, button)

    await until(lambda: [choice["votes"] for choice in operator.show["ballot"]] == [0, 1, 0])


@pytest.mark.parametrize(("wish", "moves"), [("no-preference", True), ("reduce", False)])
async def test_a_win_is_still_for_those_who_ask_for_less_motion(server, browser, wish, moves):
    phone = await browser.phone(server, reduced_motion=wish)
    await phone.page.evaluate(WATCH_FOR_MOTION)
    await phone.join()
    for score in ("1", "2"):
        await phone.control("tap").tap()
        await expect(phone.page.locator("#score")).to_have_text(score)
    await expect(phone.page.locator("#message")).to_have_text("You win!")
    await expect(phone.page.locator(".choices:not([inert]) .choice")).to_have_count(3)

    moved = await phone.page.evaluate("moved")
    assert bool(moved) is moves, moved
