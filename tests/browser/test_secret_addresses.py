"""Behind the documented nginx, no invitation or reset link reaches a log."""

import re
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.programs import required, running
from tests.browser.test_nginx import DOCUMENTED, write_config
from tests.hosting.playing import eventually, is_listening
from tests.servers import SeededServer, free_port
from tests.visitors import PASSWORD

CODE = "0123456789abcdef01234567"
INVITE = f"Invitation.objects.create(note='Club', code='{CODE}')"


@contextmanager
def behind_nginx(folder, scheme):
    """The site, its public address, and a function that reads all that has been logged."""
    port, log = free_port(), folder / "nginx.log"
    url = f"{scheme}://localhost:{port}"
    settings = {"MINESWEEPER_PUBLIC_URL": url, "MINESWEEPER_TRUSTED_PROXY": "127.0.0.1"}
    with SeededServer(folder, MINESWEEPER_SIGNUP="invite", **settings) as site:
        site.command("shell", "-c", INVITE, check=True)
        block = DOCUMENTED if scheme == "https" else DOCUMENTED.replace("443 ssl", "443")
        config = write_config(folder, block, port, site.port)
        config.write_text(config.read_text().replace("access_log off", f"access_log {log}", 1))
        with running(required("nginx"), "-e", log, "-c", config):
            eventually(lambda: is_listening(port))
            yield site, url, lambda: log.read_text() + site.log.read_text()


def press(page, selector):
    with page.expect_navigation():
        page.locator(selector).click()


def send(page, **fields):
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)
    press(page, "main button.primary")


def change_language_and_preferences(page, heading):
    press(page, "footer button[value=es]")
    expect(page.locator("html")).to_have_attribute("lang", "es")
    press(page, "header nav > [href^='/preferences/']")
    page.select_option("main [name=language]", "en")
    send(page)
    expect(page.locator("h1")).to_have_text(heading)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_invitations_and_reset_links_work_and_are_never_logged(visit, tmp_path, scheme):
    with behind_nginx(tmp_path, scheme) as (site, url, logged):
        # Chromium takes no service worker over a certificate that it does not trust.
        workers = "allow" if scheme == "http" else "block"
        tab = visit(site, base_url=url, ignore_https_errors=True, service_workers=workers)
        tab.expected_failures, page = ["400"], tab.page
        page.goto(f"/accounts/signup/?invite={CODE}")
        press(page, "main a[href^='/accounts/login/']")
        page.go_back()
        send(page, username="newcomer", password1="short", password2="short")
        change_language_and_preferences(page, "Create an account")
        send(page, username="newcomer", password1=PASSWORD, password2=PASSWORD)
        expect(page.locator("header .who")).to_have_text("newcomer")
        page.goto(f"/accounts/signup/?invite={CODE}")
        expect(page).to_have_url(f"{url}/")

        link = site.command("reset_link", "newcomer", check=True).stdout.strip()
        page.goto(link)
        change_language_and_preferences(page, "Choose a new password")
        send(page, new_password1=PASSWORD * 2, new_password2=PASSWORD * 2)
        expect(page.locator("h1")).to_have_text("Sign in")
        page.goto(link)
        change_language_and_preferences(page, "This link no longer works")
        page.context.close()

        assert re.search(r'GET /static/.*\n(?s:.*)"GET /preferences/\?next=', logged())
        token = urlsplit(link).path.split("/")[-2]
        assert [line for line in logged().splitlines() if CODE in line or token in line] == []


def test_nor_are_they_logged_while_the_site_is_down(visit, tmp_path):
    with behind_nginx(tmp_path, "https") as (site, url, logged):
        site.stop()
        tab = visit(site, base_url=url, ignore_https_errors=True)
        tab.expected_failures = ["502"]
        for link in (f"/accounts/signup/?invite={CODE}", f"/accounts/reset/MQ/{CODE}/"):
            assert tab.page.goto(link).status == 502
            tab.page.evaluate("fetch('/favicon.ico')")  # as a browser with a window does by itself
        tab.page.context.close()
        eventually(lambda: logged().count('favicon.ico HTTP/1.1" 502') >= 2)
        assert [line for line in logged().splitlines() if CODE in line] == []
