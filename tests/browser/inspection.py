"""What is wrong with the page as it stands."""

from collections import defaultdict
from pathlib import Path
from weakref import WeakSet

from axe_playwright_python.sync_playwright import Axe

THEMES = ["light", "dark"]
SCREENS = [(320, 568), (390, 664), (664, 390), (1920, 1080), (1280, 800)]
MASTHEAD_NAMES = ".brand, .who"

_AXE = Path(__file__).with_name("axe.js").read_text(encoding="utf-8")
# As an init script it is compiled once for a tab, and not for each page. It runs on first use.
_AXE_ON_DEMAND = f"""window.axeViolations = () => {{
    {Axe().axe_script}
    const wrap = {_AXE}
    window.axeViolations = wrap(axe);
    return axeViolations();
}}; undefined"""
_PAGES_WITH_AXE = WeakSet()
_FIT = Path(__file__).with_name("fit.js").read_text(encoding="utf-8")


def axe_faults(page, themes=THEMES):
    if page not in _PAGES_WITH_AXE:
        _PAGES_WITH_AXE.add(page)
        page.add_init_script(_AXE_ON_DEMAND)
        page.evaluate(_AXE_ON_DEMAND)
    faults = []
    for theme in themes:
        page.emulate_media(color_scheme=theme)
        faults += [(theme, *violation) for violation in page.evaluate("axeViolations()")]
    return faults


def fit_faults(page, may_shorten=MASTHEAD_NAMES):
    """Text that collides, is cut off or is broken. Only `may_shorten` may end in an ellipsis."""
    width = page.evaluate("document.fonts.ready.then(() => document.documentElement.scrollWidth)")
    too_wide = width > page.viewport_size["width"]
    return ["scrolls sideways"] * too_wide + page.evaluate(_FIT, may_shorten)


def faults_on_any_screen(page, turn=0):
    """Each fault, with the widths that show it. The themes take turns, shifted by `turn`."""
    widths = defaultdict(list)
    for index, (width, height) in enumerate(SCREENS, turn):
        page.set_viewport_size({"width": width, "height": height})
        for fault in axe_faults(page, [THEMES[index % 2]]) + fit_faults(page):
            widths[fault].append(width)
    return widths
