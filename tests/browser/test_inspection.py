"""The check that text fits, on small pages that are made to pass it or to fail it."""

import pytest

from tests.browser.inspection import fit_faults

STYLE = "<!DOCTYPE html><style>body { margin: 0; font: 16px/1.5 monospace } p { margin: 0 }</style>"
ELLIPSIS = "width: 40px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis"
LINES = "<p>line</p>" * 30
MENU = """<details {}><summary>Menu</summary>
    <p style="position: absolute; background: white">item</p></details><p>under</p>"""
STICKY = f"""<div id="box" style="height: 90px; overflow: auto">
    <p style="position: sticky; top: 0; {{}}">head</p>{LINES}</div><p>after</p>
    <script>box.scrollTop = 48</script>"""

FAULTY = {
    "a figure runs into the next": (
        '<div style="display: flex"><p style="width: 4ch">20.73s</p><p>100%</p></div>',
        '"20.73s" overlaps "100%"',
    ),
    "a figure ends where the next begins": (
        '<div style="display: flex"><p>20.73 s</p><p>100%</p></div>',
        '"20.73 s" touches "100%"',
    ),
    "a line is drawn over another": (
        '<p>one</p><p style="margin-top: -20px">two</p>',
        '"one" overlaps "two"',
    ),
    "labels of a chart collide": (
        '<svg><text y="20">May</text><text x="15" y="20">June</text></svg>',
        '"May" overlaps "June"',
    ),
    "lines collide further down a list": (
        f'<div style="height: 50px; overflow: auto">{LINES}<p style="margin-top: -20px">x',
        '"line" overlaps "x"',
    ),
    "a sticky bar has no background": (STICKY.format(""), '"head" (#box) overlaps "line" (#box)'),
    "an ellipsis": (f'<p style="{ELLIPSIS}">a long name</p>', '"a long name" is cut off'),
    "a box is too low": (
        '<div style="height: 34px; overflow: hidden"><p>one</p><p>two</p></div>',
        '"two" is cut off',
    ),
    "a list is taller than what clips it": (
        """<div style="height: 24px; overflow: clip">
        <div style="height: 99px; overflow: auto"><p>one</p><p>two</p></div></div>""",
        '"two" is cut off',
    ),
    "text is left of the page": ('<p style="margin-left: -9px">one</p>', '"one" is cut off'),
    "a fixed part leaves the window": (
        '<p style="position: fixed; bottom: -12px">one</p>',
        '"one" is cut off',
    ),
    "a word is broken": (
        '<p style="width: 4ch; overflow-wrap: anywhere">expert</p>',
        '"expert" breaks "expert"',
    ),
    "a number leaves its card": (
        '<p class="card" style="width: 4ch">1234567</p>',
        '"1234567" (.card) spills out of its box',
    ),
    "the page is too wide": ('<p style="width: 400px">one</p>', "scrolls sideways"),
}
SOUND = {
    "a sentence": '<p><b>12</b>s by <a style="display: inline-flex"><i>Ann</i></a>, today</p>',
    "tight lines": '<div style="line-height: 1"><p>Tight</p><p>lines</p></div>',
    "a closed menu": MENU.format(""),
    "an open menu": MENU.format("open"),
    "a dialog": f"""{LINES}<dialog id="d" style="margin: 0">Sure?</dialog>
        <script>d.showModal()</script>""",
    "words for screen readers": """<p style="position: absolute; width: 1px; overflow: hidden;
        clip-path: inset(50%)">unseen words</p><p>seen</p>""",
    "hidden words": '<p style="position: absolute; visibility: hidden">one</p><p>two</p>',
    "a list under its sticky head": STICKY.format("background: white"),
    "a table that scrolls": f'<div class="card"><p style="overflow: auto">{"1" * 99}</p></div>',
    "a menu that escapes a clipping box": """<div style="height: 0; overflow: hidden">
        <p style="position: absolute">item</p></div>""",
    "the site's name": f'<p class="brand" style="{ELLIPSIS}">a long name</p>',
    "a long name that wraps": f'<p style="overflow-wrap: anywhere">{"W" * 60}</p>',
}


@pytest.fixture(scope="module")
def faults_in(browser):
    page = browser.new_page(viewport={"width": 320, "height": 400})

    def check(html):
        page.set_content(STYLE + html)
        return fit_faults(page)

    yield check
    page.close()


@pytest.mark.parametrize(("html", "fault"), FAULTY.values(), ids=FAULTY)
def test_it_finds(faults_in, html, fault):
    assert faults_in(html) == [fault]


@pytest.mark.parametrize("html", SOUND.values(), ids=SOUND)
def test_it_accepts(faults_in, html):
    assert faults_in(html) == []
