"""What this app adds to the core's pages."""

from minesweeper_site.common.slots import fill

fill("library.tabs", "uploads/partials/library_tab.html")
fill("main_menu.files", "uploads/partials/main_menu.html")
fill("profile.end", "uploads/partials/profile.html")
