"""The checks of fit and of access, on small pages that are made to pass them or to fail them."""

import pytest

from tests.browser.inspection import faults_on_any_screen, fit_faults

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
def page(browser):
    with browser.new_page() as page:
        yield page


@pytest.fixture
def faults_in(page):
    page.set_viewport_size({"width": 320, "height": 400})

    def check(html):
        page.set_content(STYLE + html)
        return fit_faults(page)

    return check


@pytest.mark.parametrize(("html", "fault"), FAULTY.values(), ids=FAULTY)
def test_it_finds(faults_in, html, fault):
    assert faults_in(html) == [fault]


@pytest.mark.parametrize("html", SOUND.values(), ids=SOUND)
def test_it_accepts(faults_in, html):
    assert faults_in(html) == []


# Each page begins with black text on white, which axe passes, and goes wrong only later.
PAGE = """<!DOCTYPE html><html lang="en"><title>Page</title><style>
    main {{ background: white; color: black; position: relative; padding: 9px }}
    #box {{ position: absolute; top: 500px; width: 200px; height: 60px; background: #222 }}
    #it {{ position: relative; margin-top: 70px; width: 99px }}
    {}</style><main><h1>Page</h1><p>Passes</p><div id="box"></div>{}</main>"""
WIDE = "@media (min-width: 1900px) {{ {} }}".format
TEXT = '<p id="it">Fails</p>'
EVERY_WIDTH = [320, 390, 664, 1920, 1280]
LATE_FAULTS = {
    "a colour": (WIDE("#it { color: #ccc }"), TEXT, "color-contrast", [1920]),
    "a background": (WIDE("#it { background: #222 }"), TEXT, "color-contrast", [1920]),
    "a faded parent": (
        WIDE("div { opacity: 0.2 }"),
        f"<div>{TEXT}</div>",
        "color-contrast",
        [1920],
    ),
    "a box that moves under the text": (
        WIDE("#box { top: 0; height: 400px; left: 0 } h1, h1 + p { margin-left: 300px }"),
        TEXT,
        "color-contrast",
        [1920],
    ),
    "text that leaves its background": (
        "section { background: #222; color: #ddd; height: 120px; display: flow-root }"
        + WIDE("#it { top: 99px } main { height: 450px }"),
        f"<section>{TEXT}</section>",
        "color-contrast",
        [1920],
    ),
    "grey text that gets small": (
        "#it { color: #888; font-size: 30px }" + WIDE("#it { font-size: 16px }"),
        TEXT,
        "color-contrast",
        [1920],
    ),
    "pale text that comes into sight": (
        "#it { color: #ccc; clip-path: inset(50%) }" + WIDE("#it { clip-path: none }"),
        TEXT,
        "color-contrast",
        [1920],
    ),
    "a button that loses its words": (
        WIDE("span { display: none }"),
        '<button id="it"><span>Go</span></button>',
        "button-name",
        [1920],
    ),
    "a button that never had any": ("", '<button id="it"></button>', "button-name", EVERY_WIDTH),
}


@pytest.mark.parametrize(("style", "html", "rule", "widths"), LATE_FAULTS.values(), ids=LATE_FAULTS)
def test_what_axe_passed_on_one_screen_hides_no_fault_on_another(page, style, html, rule, widths):
    page.goto("about:blank")
    page.set_content(PAGE.format(style, html))
    faults = faults_on_any_screen(page)
    assert {(found, 'id="it"' in node) for _, found, node in faults} == {(rule, True)}
    assert sorted(width for each in faults.values() for width in each) == sorted(widths)
