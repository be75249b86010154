"""The link that brings other devices to an event, and its QR code."""

from dataclasses import dataclass

from django.http import HttpRequest
from django.utils.safestring import SafeString

from minesweeper_site.common.links import Site, is_in_container, qr_code, site_for_others


@dataclass(frozen=True)
class Invitation:
    site: Site
    path: str
    code: str
    code_path: str  # of the page on which the code is typed

    @classmethod
    def to(cls, request: HttpRequest, path: str, code: str, code_path: str) -> "Invitation":
        return cls(site_for_others(request), path, code, code_path)

    @property
    def is_from_container(self) -> bool:
        return is_in_container()

    @property
    def link(self) -> str:
        return self.site.url + self.path

    @property
    def where_to_type_the_code(self) -> str:
        return (self.site.url + self.code_path).partition("://")[2].rstrip("/")

    @property
    def qr_code(self) -> SafeString:
        return qr_code(self.link)
