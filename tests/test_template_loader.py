from unittest.mock import patch

import pytest
from django.template import Context, Engine
from django.test.utils import override_script_prefix
from django.utils import translation

from minesweeper_site.common.template_loader import Loader
from tests.test_seams import TEMPLATES

SOURCES = {
    "base": "{% load i18n %}<h1>{% translate 'Help' %}</h1>{% block main %}{% endblock %}",
    "part": "{% load i18n %}{% translate 'Games' %} {% url 'help' %}",
    "page": """{% extends "base" %}{% load i18n static %}{% block main %}
        {% for word in words %}{% include "part" %}{% translate word %}{% empty %}-{% endfor %}
        {% if name %}{% url "profile" name %}{% else %}{% url "profile" "nobody" %}{% endif %}
        {% translate "Daily" as daily %}{{ daily }} {% static "css/site.css" %}
        {{ name }} {{ name|safe }} {{ 12345 }} {{ 1.5 }} {{ True }} {{ None }}
        {{ words }} {{ nothing }}
        {% autoescape off %}{{ name }}{% endautoescape %}
        {% blocktranslate %}History{% endblocktranslate %}
        {% blocktranslate %}More for {{ name }}{% endblocktranslate %}
        {% blocktranslate asvar label %}Rename{% endblocktranslate %}{{ label }}
    {% endblock %}""",
}


def engine(is_folded):
    plain = ("django.template.loaders.locmem.Loader", SOURCES)
    return Engine(
        loaders=[(f"{Loader.__module__}.Loader", [plain]) if is_folded else plain],
        libraries={name: f"django.templatetags.{name}" for name in ("i18n", "static")},
    )


def test_pages_come_out_as_django_renders_them():
    engines, pages = (engine(True), engine(False)), set()
    for language in ("en", "es", "zh-hans", "en"):
        for prefix in ("/", "/mines/"):
            for values in ({"words": ["Help", "Delete"], "name": "a<'&b"}, {}, {"name": "c"}):
                with translation.override(language), override_script_prefix(prefix):
                    folded, plain = (
                        each.get_template("page").render(Context(values)) for each in engines
                    )
                assert folded == plain
                pages.add(folded)
    assert len(pages) == 18


@pytest.mark.parametrize(("is_folded", "calls"), [(True, 1), (False, 3)])
def test_a_constant_tag_is_rendered_once(is_folded, calls):
    part = engine(is_folded).get_template("part")
    with patch("django.urls.reverse", return_value="/x/") as reverse:
        assert {part.render(Context()) for _ in range(3)} == {"Games /x/"}
    assert reverse.call_count == calls


def test_no_template_changes_its_language_midway():
    assert [path for path in TEMPLATES.rglob("*.*") if "{% language " in path.read_text()] == []
