"""Two of the owner's pages do random things at once, and must end as a fresh server begins.

Set WALLCADE_TEST_SEED to try another order.
"""

import asyncio
import os
import random
from contextlib import AsyncExitStack
from urllib.parse import urljoin

from playwright.async_api import expect

from tests.support.browser import HOST, SIGNED_IN, confirm
from tests.support.harness import until, until_seen
from tests.support.pictures import quarters, saved
from tests.support.setup_owner import SetupOwner, stand_in_wled

SEED = int(os.environ.get("WALLCADE_TEST_SEED", "1"))
SIZES = {"Porch": (16, 16), "Garage": (12, 16), "Shed": (16, 24), "Gate": (20, 16)}
PLACES = ["/setup#leds", "/setup#arrange", "/setup#power", "/setup#sign"]
PLACES += ["/operator#programme", "/operator#people"]
# What a page shows that depends on the stored set-up alone, and not on the game or the time.
FACTS = """() => [...document.querySelectorAll(`#displays li, #wall-size, #tiles button,
    #supplies .who, #likeness, .switch, #main input, a[href^="setup"],
    #playlist-rows li:has(:checked), .slides .name, .event-logo, #banned-words button`)]
    .filter((part) => part.checkVisibility())
    .map((part) => [part.ariaLabel, part.ariaPressed, part.value, part.innerText])"""


class Owner:
    """One person with one page. Each has two WLEDs of their own to add, turn and remove."""

    def __init__(self, page, wleds, rng):
        self.page, self.rng = page, rng
        self.spare, self.added = list(wleds), []

    async def visit(self, place):
        """By the page's own links where it can, so that nothing is loaded afresh."""
        path, tab = place.split("#")
        if await self.page.get_by_role("dialog").count():
            await self.page.keyboard.press("Escape")
        # A closed dialog takes its entry out of the history, which would undo a step made sooner.
        await self.page.wait_for_function("() => !history.state?.dialogs")
        if path not in self.page.url:
            await self.page.goto(urljoin(self.page.url, place))
        await self.page.locator(f"nav [href='#{tab}']").tap()
        await expect(self.page.locator(f"nav [href='#{tab}']")).to_have_attribute(
            "aria-current", "true"
        )

    async def enter(self, label, text):
        field = self.page.get_by_label(label).first
        await field.fill(text)
        await field.press("Enter")

    async def tap(self, name):
        await self.page.get_by_role("button", name=name, exact=True).tap()

    async def rest(self):
        await expect(self.page.locator("body")).to_have_attribute("data-connection", "live")
        await expect(self.page.locator("nav")).to_be_visible()
        await expect(self.page.locator("[aria-busy]")).to_have_count(0)

    async def add(self):
        if self.spare:
            self.added.append(wled := self.spare.pop(self.rng.randrange(len(self.spare))))
            await self.visit("/setup#leds")
            await self.enter("Or type an address", wled.address)
            await expect(self.page.locator("#displays")).to_contain_text(wled.name)

    async def open_display(self):
        await self.visit("/setup#leds")
        await self.page.get_by_role("button", name=f"Change {self.added[0].name}").tap()

    async def remove(self):
        """The last one stays, so that there is always one to work on."""
        if len(self.added) == 1:
            await self.add()
        await self.open_display()
        await confirm(self.page, "Remove")
        await expect(self.page.get_by_role("dialog")).to_be_hidden()
        self.spare.append(self.added.pop(0))

    async def arrange(self):
        await self.visit("/setup#arrange")
        tile = self.page.get_by_role("button", name=f": {self.added[0].name}")
        await tile.press(self.rng.choice(["ArrowDown", "ArrowLeft", "ArrowRight", "ArrowUp"]))
        async with self.page.expect_response("**/displays/*"):
            await self.tap(self.rng.choice(["Turn", "Mirror"]))

    async def show_card(self):
        await self.visit("/setup#arrange")
        await self.tap("Show a test card")

    async def enter_supply(self):
        await self.visit("/setup#power")
        await self.enter("The supply’s amps", str(self.rng.randint(3, 9)))

    async def name_wifi(self):
        await self.visit("/setup#sign")
        await self.enter("The Wi-Fi’s name", f"Field {self.rng.randrange(100)}")

    async def name_event(self):
        await self.visit("/operator#programme")
        await self.enter("Name of the event", f"Glow {self.rng.randrange(100)}")

    async def switch_game(self):
        await self.visit("/operator#programme")
        await self.page.get_by_role("checkbox", name=self.rng.choice(["Pong", "Mural"])).tap()
        await self.tap("Save playlist")
        await expect(self.page.get_by_role("button", name="Save playlist")).to_be_hidden()

    async def add_slide(self):
        await self.visit("/operator#programme")
        await self.tap("+ Background")
        await self.tap(self.rng.choice(["Aurora", "Lava"]))

    async def remove_slide(self):
        await self.visit("/operator#programme")
        row = self.page.locator(".slides li").first
        if not await row.get_by_role("button", name="Remove").is_visible():
            await row.locator("summary").tap()
        await confirm(row, "Remove")

    async def add_logo(self):
        await self.visit("/operator#programme")
        logo = {"name": "logo.jpg", "mimeType": "", "buffer": saved(quarters())}
        await self.page.locator("#slides [type=file]").last.set_input_files(logo)
        await expect(self.page.locator(".event-logo")).to_be_visible()

    async def remove_logo(self):
        await self.visit("/operator#programme")
        await confirm(self.page, "Remove logo")

    async def ban_word(self):
        await self.visit("/operator#people")
        await self.enter("More words to ban", f"blob{self.rng.choice('abcdef')}")

    async def reload(self):
        await self.page.reload()

    async def back(self):
        await self.page.go_back()
        if HOST not in self.page.url:
            await self.page.go_forward()

    def plan(self, *own):
        """Its `own` groups of actions and the common ones, in a random order.

        A pattern is always left by a reload or by Back.
        """
        exits = self.rng.sample([self.reload, self.back], 2)
        patterns = [[self.show_card, exits[0]], [self.open_display, exits[1]]]
        changes = [self.add, self.remove, self.arrange, self.enter_supply]
        groups = [
            *patterns,
            *own,
            *([each] for each in (*changes, self.name_wifi, self.name_event)),
        ]
        self.rng.shuffle(groups)
        return [self.add, *(action for group in groups for action in group)]

    async def do(self, action):
        await action()
        await self.rest()


async def facts(page):
    return await page.evaluate(FACTS)


async def settled(api):
    """The set-up, once every display is lit and the wall is the box around them."""

    def is_settled(state):
        displays = state["displays"]
        box = [
            max(each["tile"][axis] + each["tile"][axis + 2] for each in displays) for axis in (0, 1)
        ]
        is_lit = all((each["report"] or {}).get("state") == "lit" for each in displays)
        return is_lit and box == [state["width"], state["height"]]

    state = await api.state(is_settled)
    return state["supplies"], [each | {"report": None} for each in state["displays"]]


async def cards(api, wleds):
    """What each shows of the wall's test card, which tells its place, its turn and its limit."""
    for wled in wleds:
        wled.frames.clear()
    # No pattern has been left behind, as the game is moving on each of them.
    await until(lambda: all(len({f.tobytes() for f in list(w.frames)}) > 3 for w in wleds))
    await api.post("card")
    for wled in wleds:
        wled.frames.clear()

    def is_still(wled):
        return len(wled.frames) > 2 and len({f.tobytes() for f in list(wled.frames)[-3:]}) == 1

    await until(lambda: all(map(is_still, wleds)))
    return [wled.frames[-1].tolist() for wled in wleds]


async def test_two_pages_and_the_leds_end_as_a_fresh_server_begins(serve, browser):
    rng, server = random.Random(SEED), serve()
    server.api("PATCH", "/api/settings", {"playlist": ["snake"]})
    api = SetupOwner(server.url)

    async def open_owner(wleds=()):
        page = (await browser.phone(server, SIGNED_IN, (390, 664))).page
        owner = Owner(page, wleds, random.Random(rng.random()))
        await owner.rest()
        return owner

    async with AsyncExitStack() as stack:
        wleds = [await stack.enter_async_context(stand_in_wled(*size)) for size in SIZES.values()]
        for wled, name in zip(wleds, SIZES, strict=True):
            wled.name = name
        owners = [await open_owner(wleds[:2]), await open_owner(wleds[2:])]
        one, other = owners
        slides = [one.add_slide, one.add_slide, one.remove_slide]
        logo = [other.add_logo, other.remove_logo, other.add_logo]
        plans = one.plan(slides, [one.ban_word]), other.plan(logo, [other.switch_game])
        turns = list(zip(*plans, strict=True))
        restart = rng.randrange(1, len(turns))
        for number, actions in enumerate(turns):
            print(number, [action.__name__ for action in actions])
            if number == restart:
                await asyncio.to_thread(server.restart)
                await settled(api)
                await asyncio.gather(*(owner.rest() for owner in owners))
            await asyncio.gather(*map(Owner.do, owners, actions))

        stored, shown = await settled(api), {}
        for place in PLACES:
            await asyncio.gather(*(owner.visit(place) for owner in owners))
            pages = [owner.page for owner in owners]
            both = await until_seen(
                lambda pages=pages: asyncio.gather(*map(facts, pages)),
                lambda both: both[0] and both[0] == both[1],
            )
            shown[place] = both[0]
        for page in pages:
            for part in (".slides .name", ".event-logo", "#banned-words button"):
                await expect(page.locator(part)).to_have_count(1)
            await expect(page.locator("#playlist-rows li:has(:checked)")).to_have_count(2)
        lit = [wled for owner in owners for wled in owner.added]
        pictures = await cards(api, lit)

        for owner in owners:
            await owner.page.close()
        await asyncio.to_thread(server.restart)
        assert await settled(api) == stored
        assert len(stored[1]) == len(lit)
        (supply,) = stored[0]
        assert sum(each["milliamps"] for each in stored[1]) <= supply["amps"] * 800
        newcomer = await open_owner()
        for place in PLACES:
            await newcomer.visit(place)
            await until_seen(lambda: facts(newcomer.page), shown[place].__eq__)
        assert await cards(api, lit) == pictures
