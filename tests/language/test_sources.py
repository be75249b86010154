"""No branch of a template, and no refusal in the code, holds words that gettext cannot reach."""

import ast
import re

import pytest
from django.template.base import Lexer, TokenType

from tests.language.pseudo import english_on_page, our_messages, players_templates, python_files
from tests.servers import ROOT

# What takes a message for the player.
_SAYS_SOMETHING = re.compile(
    r"(Refused|Forbidden|NotFound|TimedOut|Conflict|TooLarge|TooMany|Unavailable|Validation"
    r"|Format|Contradiction|NoBoard|NothingToReveal)Error|messages\.\w+|line\.error|error_response"
)
_FOR_STAFF = {"admin", "admin.py", "management"}


def unmarked_in_template(source):
    text, is_marked = "", False
    for token in Lexer(source).tokenize():
        if token.token_type is TokenType.TEXT and not is_marked:
            text += token.contents
        elif token.token_type is TokenType.BLOCK and "blocktranslate" in token.contents:
            is_marked = not token.contents.startswith("end")
    return english_on_page(text)


def unmarked_in_code(source):
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return [
        ast.unparse(call)
        for call in calls
        if _SAYS_SOMETHING.search(ast.unparse(call.func))
        and any(
            isinstance(a, ast.JoinedStr) or isinstance(getattr(a, "value", 0), str)
            for a in call.args
        )
    ]


def test_the_checks_find_what_is_planted():
    planted = '{% if x %}<p title="Hello">Goodbye {% translate "Marked" %}</p>{% endif %}'
    assert unmarked_in_template(planted) == ["Hello", "Goodbye"]
    assert (
        len(
            unmarked_in_code(
                'ConflictError("No."); messages.info(r, f"{x}!"); FormatError(_("No."))'
            )
        )
        == 2
    )


@pytest.mark.parametrize("path", players_templates(), ids=lambda path: path.name)
def test_a_template_has_no_unmarked_words(path):
    # These two blocks hold CSS classes.
    classes = r"{% block (layout|page_class) %}.*?{% endblock"
    source = re.sub(classes, "{% endblock", path.read_text())
    assert unmarked_in_template(source) == []


def test_no_refusal_or_message_for_a_player_is_unmarked():
    files = [path for path in python_files() if _FOR_STAFF.isdisjoint(path.relative_to(ROOT).parts)]
    assert [found for path in files for found in unmarked_in_code(path.read_text())] == []


def test_placeholders_have_names_so_that_a_translation_can_reorder_them():
    texts = [
        text
        for message, _ in our_messages()
        for text in ([message] if isinstance(message, str) else message)
    ]
    assert len(texts) > 500
    assert [text for text in texts if re.search(r"%[sd]|\{\w*\}", text.replace("%%", ""))] == []
