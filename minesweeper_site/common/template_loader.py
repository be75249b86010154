"""A cached template loader that renders the constant parts of a template once for each language.

Most tags on a page are such as `{% translate "Help" %}` and `{% url 'help' %}`, whose output
depends only on the language and the site's address. After a template is parsed, each run of those
tags and of the text between them is replaced with one node, which remembers what the run rendered.
A page has one language: `{% language %}` is not supported.

Each `{{ value }}` also gets a short cut for plain strings and integers, which Django would first
try to convert to the local time zone and number format.
"""

import html
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.template import Context, Origin, Template
from django.template.base import (
    Node,
    NodeList,
    TextNode,
    TokenType,
    VariableNode,
    render_value_in_context,
)
from django.template.defaulttags import IfNode
from django.template.loaders import base, cached
from django.templatetags.i18n import BlockTranslateNode
from django.urls import get_script_prefix
from django.utils.safestring import SafeString
from django.utils.translation import get_language

_STRING = r"""(?:"[^"]*"|'[^']*')"""
_CONSTANT_TAG = re.compile(rf"load .*|(?:translate|url|static|icon)(?: (?:context )?{_STRING})+")

# By language and script prefix, and then by node and whether it was escaped.
_rendered: dict[tuple[str | None, str], dict[tuple[Node, bool], str]] = {}


class ConstantNode(Node):
    child_nodelists = ()  # it holds no block to search for

    def __init__(self, nodes: list[Node]) -> None:
        self.nodelist = NodeList(nodes)

    def render(self, context: Context) -> str:
        page: dict[Any, Any] = context.render_context.dicts[0]  # shared with included templates
        if (rendered := page.get(ConstantNode)) is None:
            variant = get_language(), get_script_prefix()
            rendered = page[ConstantNode] = _rendered.setdefault(variant, {})
        key = self, context.autoescape
        if key not in rendered:
            rendered[key] = self.nodelist.render(context)
        return str(rendered[key])


class OutputNode(VariableNode):
    def render(self, context: Context) -> str:
        value = self.filter_expression.resolve(context)
        kind = type(value)
        if kind is SafeString or (kind is int and not settings.USE_THOUSAND_SEPARATOR):
            return str(value)
        if kind is str and context.autoescape:
            return html.escape(value)
        return render_value_in_context(value, context)


def _is_constant(node: Node) -> bool:
    if isinstance(node, TextNode):
        return True
    if not (node.token and node.token.token_type is TokenType.BLOCK):
        return False
    if isinstance(node, BlockTranslateNode):
        has_options = node.token.contents not in ("blocktranslate", "blocktranslate trimmed")
        return not has_options and all(each.token_type is TokenType.TEXT for each in node.singular)
    return bool(_CONSTANT_TAG.fullmatch(node.token.contents))


def _nodelists_in(node: Node) -> list[NodeList]:
    if isinstance(node, IfNode):
        return [nodes for _condition, nodes in node.conditions_nodelists]
    return [value for value in vars(node).values() if isinstance(value, NodeList)]


def _folded(nodes: NodeList) -> Iterator[Node]:
    for is_constant, group in groupby(nodes, _is_constant):
        run = list(group)
        if is_constant and not all(isinstance(node, TextNode) for node in run):
            yield ConstantNode(run)
            continue
        for node in run:
            for children in _nodelists_in(node):
                children[:] = _folded(children)
            yield OutputNode(node.filter_expression) if type(node) is VariableNode else node


class _FoldingLoader(base.Loader):
    def get_template(self, template_name: str, skip: list[Origin] | None = None) -> Template:
        template = super().get_template(template_name, skip)
        if not self.engine.debug:  # or an edited translation would not show until a restart
            template.nodelist[:] = _folded(template.nodelist)
        return template


class Loader(cached.Loader, _FoldingLoader):
    """In this order, so that a template is folded before it is cached and threads can share it."""


@receiver(setting_changed)
def _forget_rendered(**signal: object) -> None:
    _rendered.clear()
