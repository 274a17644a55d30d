"""A quiz hosted from the operator's page, from an uploaded sheet, in phone-sized Chromiums."""

from playwright.async_api import expect

from tests.support.browser import SIGNED_IN, barriers, confirm
from tests.support.harness import until

SHEET = (
    "Friday\nQuestion;Answer 1;Answer 2;Correct\n<b>Sky</b>?;Red;Blue;2\nHamlet?;Shakespeare;;\n"
)


async def upload(panel, text):
    async with panel.page.expect_file_chooser() as asked:
        await panel.get_by_role("button", name="Upload a file").tap()
    file = {"name": "friday.csv", "mimeType": "", "buffer": text.encode("utf-16")}
    await (await asked.value).set_files([file])


async def test_a_quiz_is_hosted_from_an_uploaded_sheet(serve, browser):
    server = serve("--game", "quiz")
    host = (await browser.phone(server, SIGNED_IN)).page
    await host.get_by_role("link", name="Programme").tap()
    panel = host.locator("[data-game=quiz]")
    await expect(panel.locator("summary")).to_contain_text("100 rows, the game’s own")

    await upload(panel, SHEET.replace("Blue;2", "Blue;3"))
    await expect(panel.get_by_role("alert")).to_contain_text("3: the correct answer must be")
    await upload(panel, SHEET)
    await expect(panel.get_by_role("listitem")).to_contain_text(["<b>Sky</b>?", "Shakespeare"])
    await panel.get_by_label("Seconds to answer").fill("999")
    await panel.get_by_role("button", name="Save numbers").tap()
    await expect(panel.get_by_role("alert")).to_contain_text("from 5 to 240")
    await panel.get_by_label("Seconds to answer").fill("200")
    await panel.get_by_role("button", name="Save numbers").tap()
    # The switches move up when this goes, which could be in the middle of a tap.
    await expect(panel.get_by_role("button", name="Save numbers")).to_be_hidden()
    await panel.get_by_role("button", name="Ask in the table’s order").tap()
    await panel.get_by_role("button", name="Wait for the host").tap()
    chosen = {"length": 5, "seconds": 200, "in_order": True, "hosted": True}
    await until(lambda: server.api("GET", "/api/games/quiz/options")[1] == chosen)
    assert await barriers(host) == []
    assert await host.locator("#main").evaluate("m => m.scrollWidth <= m.clientWidth")

    phone = await browser.phone(server)
    await phone.join()
    await expect(phone.page.get_by_text("The host will begin in a moment")).to_be_visible()
    await host.get_by_role("link", name="Now").tap()
    await host.get_by_role("button", name="Next", exact=True).tap()
    await expect(phone.page.get_by_text("<b>Sky</b>?")).to_be_visible()
    tv = await browser.screen(server, "/?tv&solid")
    await expect(tv.locator("#message")).to_have_text("<b>Sky</b>?")
    await phone.page.get_by_role("radio", name="B · Blue").tap(force=True)  # its grid takes it
    await expect(phone.page.get_by_text("Right! +")).to_be_visible()

    await host.get_by_role("link", name="Programme").tap()
    await confirm(panel, "Remove mine")
    await expect(panel.locator("summary")).to_contain_text("100 rows")
