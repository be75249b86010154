"""What this app adds to the core's pages. Each key names a `{% slot %}` in a core template."""

from minesweeper_site.common.slots import fill

fill("account_deletion.notes", "rooms/partials/account_deletion.html")
fill("admin.sections", "admin/rooms/section.html")
fill("guests.allowed", "rooms/partials/guests.html")
fill("header.links", "rooms/partials/header_link.html")
fill("help.with_others", "rooms/partials/help.html")
fill("home.now", "rooms/partials/open_rooms.html")  # the home page's news of what is on now
fill("home.top", "rooms/partials/way_back.html")
fill("home.ways", "rooms/partials/menu_item.html")  # the home page's list of ways to play
fill("main_menu.activities", "rooms/partials/menu_item.html")
fill("profile.by_size_notes", "rooms/partials/by_size.html")
fill("profile.sections", "rooms/partials/profile.html")
