"""Doodle, played from three phones while the owner watches."""

from playwright.async_api import expect

from tests.support.browser import SIGNED_IN
from tests.support.harness import until


async def artist_first(phones):
    for phone in phones:
        await expect(phone.page.locator(".pen, #message:has-text('What is it?')")).to_be_visible()
    draws = [await phone.page.locator(".pen").count() for phone in phones]
    assert sorted(draws) == [0, 0, 1]
    return sorted(phones, key=lambda phone: -draws[phones.index(phone)])


async def test_one_draws_two_guess_and_the_owner_skips(serve, browser, connect):
    server = serve("--game", "doodle", "--size", "32x32")
    operator, wall = await connect(server, "operator"), await connect(server)
    phones = [await browser.phone(server) for _ in range(3)]
    for phone in phones:
        await phone.join()
    await operator.skip()  # so that no bot is drawing
    await until(lambda: wall.show["phase"] == "countdown")
    await until(lambda: wall.show["phase"] == "play")
    artist, first, second = await artist_first(phones)

    await artist.press(artist.page.get_by_role("button", name="Hold to read"))
    word = await artist.page.locator("#card p:not(:empty)").inner_text()
    await artist.lift()
    await artist.press(artist.page.get_by_role("radio", name="Colour 2"))
    await artist.lift()
    paper = artist.page.locator(".pen .panel")
    await artist.press(paper, 2.5 / 32, 2.5 / 32)
    await artist.drag((await paper.bounding_box())["width"] / 2, 0)
    await artist.lift()
    await until(lambda: (wall.frame()[2, 2:19] == (255, 30, 30)).all())

    await first.page.get_by_role("textbox").press_sequentially("zzz\n")
    await expect(first.page.locator("#message")).to_contain_text("No. Try again")
    await second.page.get_by_role("textbox").press_sequentially(f"{word.upper()}\n")
    await expect(second.page.locator("#message")).to_have_text("You got it!")

    owner = await browser.screen(server, SIGNED_IN)
    await owner.get_by_role("button", name="Skip this drawing").click()
    await until(lambda: not wall.frame()[2].any())
    await expect(artist.page.get_by_role("textbox")).to_be_visible()
