"""The panels for the live input and Home Assistant, in a phone-sized Chromium."""

import asyncio
import socket

from playwright.async_api import expect

from tests.support import senders
from tests.support.browser import SIGNED_IN, confirm, until_answered
from tests.support.harness import SLIDER, free_port, until_seen
from tests.support.mosquitto import Mosquitto


async def open_programme(browser, server):
    page = (await browser.phone(server, SIGNED_IN)).page
    await page.get_by_role("link", name="Programme").tap()
    return page


async def test_a_live_input_is_named_received_and_switched_off(serve, browser):
    server, port = serve("--game", SLIDER), free_port()
    page = await open_programme(browser, server)
    panel, save = page.locator("#live-input"), page.get_by_role("button", name="Save live input")
    await panel.get_by_label("Protocol").select_option(label="Art-Net")
    await panel.get_by_label("Address of the sender").fill("my laptop")
    await panel.get_by_label("Port").fill(str(port))
    await panel.get_by_label("First universe").fill("10")
    await save.tap()
    await expect(panel.get_by_role("alert")).to_contain_text("IPv4 address")
    await panel.get_by_label("Address of the sender").fill("127.0.0.1 ")
    await save.tap()
    await expect(panel).to_contain_text(f"32×32 RGB pixels to port {port}, in universes 10 to 16")

    async def send_and_read():
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            for packet in senders.artnet(bytes(32 * 32 * 3), first=10):
                udp.sendto(packet, ("127.0.0.1", port))
        await asyncio.sleep(0.05)  # a sender's pace
        return await panel.inner_text()

    await until_seen(send_and_read, lambda text: "Pictures are arriving from 127.0.0.1." in text)
    await until_answered(page)
    await panel.get_by_label("Protocol").select_option(label="Off")
    await save.tap()
    await expect(save).to_be_hidden()
    assert server.api("GET", "/api/settings")[1]["live_input"] is None


async def test_a_broker_is_given_but_never_shown_again(serve, browser, tmp_path):
    page = await open_programme(browser, serve("--game", SLIDER))
    panel, broker = page.locator("#home-assistant"), Mosquitto(tmp_path)
    try:
        for typed, answer in (("homeassistant", "mqtt://user:password"), (broker.url, "Connected")):
            await panel.get_by_role("textbox").fill(typed)
            await panel.get_by_role("button", name="Save broker").tap()
            await expect(panel).to_contain_text(answer)
        await expect(panel.get_by_role("textbox")).to_have_value("")
        await confirm(panel, "Disconnect")
        await expect(panel).to_contain_text("Enter the address of Home Assistant")
    finally:
        broker.kill()
