"""Every kind of admin page in Chromium, under the site's Content-Security-Policy."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.admin.pages import BOARDS, GAMES, LISTS, STATISTICS, USERS, WIN_COUNTS
from tests.boards import A, layout, winning_moves
from tests.servers import Caller, SeededServer
from tests.visitors import PASSWORD

OUR_PAGES = ["/admin/", STATISTICS, f"{GAMES}1/change/", f"{BOARDS}1/change/"]
DJANGO_PAGES = [
    *LISTS,
    f"{WIN_COUNTS}1/change/",
    f"{USERS}add/",
    f"{USERS}1/delete/",
    f"{GAMES}1/history/",
    "/admin/auth/group/",
    "/admin/auth/group/add/",
    "/admin/axes/accessattempt/",
    "/admin/password_change/",
    "/admin/accounts/failedmail/",
    "/admin/accounts/forbiddenname/add/",
    "/admin/accounts/invitation/add/",
    "/admin/hosting/announcement/add/",
]
# A table that is too wide may scroll by itself, in its `.scrolls`.
SCROLLING_SIDEWAYS = """() => [...document.querySelectorAll("html, body, body *")]
    .filter(each => each.scrollWidth > each.clientWidth + 1 && each.clientWidth > 1)
    .filter(each => !each.closest(".scrolls, svg"))
    .map(each => each.id || each.className || each.tagName)"""


@pytest.fixture
def page(visit, tmp_path):
    with SeededServer(tmp_path, DJANGO_SUPERUSER_PASSWORD=PASSWORD) as server:
        player = Caller(server)
        player.begin("/accounts/signup/", username="a", password1=PASSWORD, password2=PASSWORD)
        player.begin(player.imported(A) + "moves/", moves=";".join(winning_moves(layout(A))))
        server.command("createsuperuser", "--noinput", "--username=chief", check=True)
        yield visit(server).page


def test_staff_go_through_every_page_without_a_console_error(page):
    messages = []
    page.on("console", lambda message: messages.append((message.type, page.url, message.text)))
    page.on("pageerror", lambda error: messages.append(("error", page.url, error)))
    page.goto("/admin/")
    page.get_by_label("Username").fill("chief")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("/admin/")

    for url in DJANGO_PAGES:
        assert page.goto(url).ok
    for url in OUR_PAGES:
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            assert page.goto(url).ok
            # Preloading makes axe itself add a style, which the policy would report.
            found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]})
            assert found.violations_count == 0, found.generate_report()

    page.goto(f"{USERS}1/change/")
    page.get_by_role("button", name="Password reset link").click()
    assert "/accounts/reset/" in page.locator(".reset-link").inner_text()
    page.goto(f"{GAMES}1/change/")
    page.get_by_role("button", name="Void the result").click()
    page.get_by_role("button", name="Void", exact=True).click()
    assert page.locator(".messagelist").inner_text() == "Voided 1 result."
    assert [message for message in messages if message[0] in ("error", "warning")] == []


@pytest.mark.parametrize("width", [320, 390])
def test_the_statistics_fit_a_phone(page, width):
    page.goto(f"/accounts/login/?next={STATISTICS}")
    page.fill("#id_username", "chief")
    page.fill("#id_password", PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(STATISTICS)
    page.set_viewport_size({"width": width, "height": 664})
    for url in (STATISTICS, STATISTICS + "?period=all", "/admin/"):
        page.goto(url)
        assert page.evaluate(SCROLLING_SIDEWAYS) == []
