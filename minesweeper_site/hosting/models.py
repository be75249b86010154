from minesweeper_site.common.usage import Usage

__all__ = ["Usage"]
