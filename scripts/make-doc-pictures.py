#!/usr/bin/python3
"""Draws docs/pictures again, from the synthetic example nights.

Run it after ./dev build, or name another build in SPPIPE. It needs the tests' packages."""
import base64
import email
import email.policy
import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))
from browser import Browser  # noqa: E402
from harness import ROOT, Sppipe  # noqa: E402

NIGHTS = ROOT / "runs" / "game"
MAIL = "mail={smtp: 'smtp://mail.example.com', from: perf@example.com, to: team@example.com}"


def save(name, png):
    """With a palette, which keeps the repository small."""
    picture = Image.open(png).convert("RGB").quantize(128, dither=Image.Dither.NONE)
    picture.save(ROOT / "docs" / "pictures" / f"{name}.png", optimize=True)


def top_of(browser, page, width, height):
    browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    browser.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
    browser.open(page)
    # Charts are drawn once they are seen, which takes a few frames.
    browser.driver.execute_async_script("setTimeout(arguments[0], 1000)")
    return io.BytesIO(browser.driver.get_screenshot_as_png())


def mail_as_page(eml):
    message = email.message_from_bytes(eml.read_bytes(), policy=email.policy.default)
    html = message.get_body(["html"]).get_content()
    for part in message.walk():
        if part["Content-ID"]:
            data = base64.b64encode(part.get_content()).decode()
            html = html.replace(f"cid:{part['Content-ID'].strip('<>')}",
                                f"data:{part.get_content_type()};base64,{data}")
    page = eml.with_suffix(".html")
    page.write_text(html, encoding="utf-8-sig")
    return page


def draw(folder):
    """These are the steps of docs/tutorial.md."""
    sppipe = Sppipe(folder)
    sppipe("run", NIGHTS / "lobby/b106", "--out", "first")
    save("overview", folder / "first/runs/b106/charts/overview.png")
    save("late-frame", folder / "first/runs/b106/charts/frames_late_1.png")

    sppipe("compare", NIGHTS / "battle/b108", NIGHTS / "battle/b109", "--out", "compare")
    save("compare", folder / "compare/charts/frames_time.png")

    sppipe("init", "nightly.yaml", "--runs", NIGHTS)
    sppipe("run", "nightly.yaml", "--build", "b109", "--out", "job", "--set", "outputs=html",
           "--set", "budgets=[{metric: frames.fps, min: 55}]", "--set", MAIL, "--no-mail", code=1)
    browser = Browser(folder / "profile")
    try:
        save("index", top_of(browser, folder / "job/index.html", 1000, 800))
        save("mail", top_of(browser, mail_as_page(folder / "job/mail.eml"), 720, 680))
    finally:
        browser.driver.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        draw(Path(scratch))
