"""Joins a style sheet or a script with all that it imports, so that it arrives in one request.

Over HTTP/1.1 a browser fetches six files at a time, so the game's three dozen modules would take
six round trips even if they were preloaded. The sources stay plain CSS and ES modules, which a
browser also runs unjoined, as it does in development.

Each module becomes a function that returns its exports. They are kept in a table that the page's
scripts share, so a module that two of them contain still runs once.
"""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import quote

Read = Callable[[str], str]  # the source of a static file, by its name

_SHEET_IMPORT = re.compile(r'^@import url\("(.+)"\);', re.MULTILINE)
_SHEET_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_URL = re.compile(r'(?<!@import )url\("(\.[^"]+)"\)')

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}|\* as \w+) from )?"(.+)";', re.MULTILINE)
_LATER_IMPORT = re.compile(r'import\("(.+?)"\)')
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
_OTHER_SYNTAX = re.compile(r"^(?:import|export) .*", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^ *//.*\n", re.MULTILINE)


def joined_sheet(name: str, read: Read) -> str:
    """SVG pictures are put in too, so that a flag can be drawn when the network has gone."""
    seen: set[str] = set()

    def with_imports(part: str) -> str:
        if part in seen:
            return ""
        seen.add(part)
        text = _SHEET_COMMENT.sub("", read(part))
        text = _URL.sub(lambda url: f'url("{address(_beside(part, url[1]))}")', text)
        return _SHEET_IMPORT.sub(lambda rule: with_imports(_beside(part, rule[1])), text)

    def address(file: str) -> str:
        if file.endswith(".svg"):
            return "data:image/svg+xml," + quote(read(file).strip(), safe=" /:=<>,")
        return _seen_from(name, file)

    return with_imports(name)


def joined_script(name: str, read: Read) -> str:
    """Raises ValueError for a cycle, or for a kind of import or export that it does not know."""
    functions: dict[str, str] = {}  # in the order in which a browser would run the modules

    def add(module: str, importers: tuple[str, ...]) -> None:
        if module in importers:
            raise ValueError(f"{module} imports itself, through {importers[-1]}.")
        if module in functions:
            return
        source = _COMMENT_LINE.sub("", read(module))
        for _, path in _IMPORT.findall(source):
            add(_beside(module, path), (*importers, module))
        functions[module] = _as_function(module, source, name)

    add(name, ())
    exports = ", ".join(_EXPORT.findall(read(name)))
    return "\n".join(
        [
            "globalThis.loadedModules ??= {};",
            *(f'loadedModules["{module}"] ??= ({code})();' for module, code in functions.items()),
            f'export const {{ {exports} }} = loadedModules["{name}"];' if exports else "",
        ]
    )


def _as_function(module: str, source: str, script: str) -> str:
    def lookup(statement: re.Match[str]) -> str:
        if not statement[1]:
            return ""
        names = statement[1].removeprefix("* as ").replace(" as ", ": ")
        return f'const {names} = loadedModules["{_beside(module, statement[2])}"];'

    exports = ", ".join(_EXPORT.findall(source))
    body = _EXPORT.sub("", _IMPORT.sub(lookup, source))
    if unknown := _OTHER_SYNTAX.search(body):
        raise ValueError(f"{module} cannot be joined: {unknown[0]}")
    body = _LATER_IMPORT.sub(
        lambda call: f'import("{_seen_from(script, _beside(module, call[1]))}")', body
    )
    return f"() => {{\n{body}return {{ {exports} }};\n}}"


def _beside(file: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file), path))


def _seen_from(file: str, other: str) -> str:
    return "./" + posixpath.relpath(other, posixpath.dirname(file))
