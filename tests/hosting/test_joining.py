import re
from urllib.parse import unquote

import pytest

from minesweeper_site.hosting.joining import joined_script, joined_sheet
from tests.servers import ROOT

STATIC = ROOT / "static"


def read(name):
    return (STATIC / name).read_text()


def test_a_sheet_gets_each_import_once_in_order_with_addresses_that_still_hold():
    files = {
        "css/page.css": '@import url("parts/a.css");\n@import url("parts/b.css");\n.page {}',
        "css/parts/a.css": '/**/@import url("b.css");\n.a { src: url("../../fonts/f.woff2") }',
        "css/parts/b.css": '.b { background: url("../../img/flag.svg") }',
        "img/flag.svg": '<svg fill="#f00"/>\n',
    }
    sheet = joined_sheet("css/page.css", files.__getitem__)
    assert re.findall(r"^\.\w+", sheet, re.MULTILINE) == [".b", ".a", ".page"]
    picture, font = re.findall(r'url\("([^"#]+)"\)', sheet)
    assert unquote(picture) == 'data:image/svg+xml,<svg fill="#f00"/>'
    assert font == "./../fonts/f.woff2"
    assert "/*" not in sheet


def test_a_script_holds_each_module_once_after_those_that_it_imports():
    files = {
        "js/main.js": 'import "./game/a.js";\nimport { b as c } from "./b.js";\nexport class D {}',
        "js/game/a.js": 'import {\n  b,\n} from "../b.js";\nimport("./later.js");\n',
        "js/b.js": "// A comment.\nexport const b = 1;\n",
    }
    script = joined_script("js/main.js", files.__getitem__)
    assert re.findall(r'"(\S+)"\] \?\?=', script) == ["js/b.js", "js/game/a.js", "js/main.js"]
    assert 'const { b: c } = loadedModules["js/b.js"];' in script
    assert 'import("./game/later.js")' in script
    assert script.endswith('export const { D } = loadedModules["js/main.js"];')
    assert "comment" not in script


@pytest.mark.parametrize(
    "source", ["export let a;", "export default 1;", 'import a from "./a.js";', 'import "./b.js";']
)
def test_what_joining_would_change_is_refused(source):
    with pytest.raises(ValueError, match=r"js/b\.js"):
        joined_script("js/b.js", lambda _name: source)


def test_every_script_and_sheet_can_be_joined():
    for join, kind in ((joined_script, "js"), (joined_sheet, "css")):
        for path in (STATIC / kind).rglob(f"*.{kind}"):
            joined = join(path.relative_to(STATIC).as_posix(), read)
            assert not re.search(r"^@?import ", joined, re.MULTILINE), path
