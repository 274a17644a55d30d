"""The controller under fingers, keys and a gamepad, in Chromium, against a real server."""

from playwright.async_api import expect

from tests.support.probe import BLOCKS, PADDLE, SHOOTER, check_layout, reads, seated


async def test_three_fingers_work_a_stick_a_ring_and_a_button_at_once(probe, browser):
    phone = await seated(browser, probe(SHOOTER))
    await check_layout(phone)

    await phone.press(phone.control("move"), 0.3, 0.8)
    await phone.drag(0, -90)
    await phone.press(phone.control("aim"), 0.9, 0.5, finger=1)
    await phone.press(phone.control("fire"), finger=2)
    await reads(phone, "move=0,-1 aim=0.25 fire")
    await phone.lift(finger=2)
    await reads(phone, "move=0,-1 aim=0.25")
    await phone.cancel()
    await reads(phone, "move=0,0 aim=0.25")


async def test_the_keyboard_and_a_gamepad_join_and_play(probe, browser):
    page = await browser.screen(probe(SHOOTER), "/play")
    message = page.locator("#message")

    await page.keyboard.press("Enter")
    await expect(message).to_have_text("move=0,0 aim=0.50")
    for key in ("a", "s", "Space"):
        await page.keyboard.down(key)
    await expect(message).to_have_text("move=-1,1 aim=0.50 fire")
    await page.evaluate("dispatchEvent(new Event('blur'))")
    await expect(message).to_have_text("move=0,0 aim=0.50")

    await page.evaluate(
        """() => {
          const pad = { axes: [1, 0, -1, 0], buttons: [{ pressed: true }] };
          navigator.getGamepads = () => [null, pad];
          dispatchEvent(new Event("gamepadconnected"));
        }"""
    )
    await expect(message).to_have_text("move=1,0 aim=0.75 fire")
    await page.keyboard.press("ArrowRight", delay=50)
    await expect(message).not_to_contain_text("aim=0.75")


async def test_six_buttons_fit_a_small_screen_with_the_directions_in_their_places(probe, browser):
    phone = await seated(browser, probe(BLOCKS))
    await check_layout(phone)

    cross = phone.page.locator(".cross")
    for x, y, name in [(0.2, 0.2, "left"), (0.8, 0.2, "right"), (0.5, 0.9, "down")]:
        await phone.press(cross, x, y)
        await reads(phone, name)
        await phone.lift()


async def test_controls_count_as_they_stand_in_a_new_round_and_after_a_reload(
    probe, browser, connect
):
    server = probe(PADDLE)
    operator = await connect(server, "operator")
    phone = await seated(browser, server)
    await phone.press(phone.control("slide"), 0.97)
    await phone.lift()
    await phone.press(phone.control("grab"))
    await reads(phone, "slide=1.00 grab")

    await operator.skip()
    await expect(phone.page.locator("#message")).to_contain_text("Starting")
    await reads(phone, "slide=1.00 grab")

    await phone.lift()
    await phone.page.reload()
    await expect(phone.control("slide")).to_have_attribute("aria-valuenow", "100")
    await reads(phone, "slide=1.00")


async def test_a_key_held_from_before_the_seat_steers(probe, browser):
    page = await browser.screen(probe(SHOOTER), "/play")
    await page.keyboard.down("a")
    await page.keyboard.press("Enter")
    await expect(page.locator("#message")).to_have_text("move=-1,0 aim=0.50")


async def test_a_step_of_the_phones_clock_loses_neither_the_connection_nor_a_press(probe, browser):
    phone = await seated(browser, probe(PADDLE))
    sockets = []
    phone.page.on("websocket", lambda socket: sockets.append(socket))

    # Each reading is a day later, so that no ping can come between the step and the press.
    await phone.page.evaluate("() => { let now = Date.now(); Date.now = () => (now += 864e5); }")
    await phone.control("grab").tap()

    await expect(phone.page.locator("#score")).to_have_text("1")
    assert sockets == []
