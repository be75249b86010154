"""What this app adds to the core's pages."""

from minesweeper_site.common.slots import fill

fill("game.notes", "training/partials/offer.html")
fill("header.links", "training/partials/header_link.html")
fill("help.after_patterns", "training/partials/help.html")
fill("home.ways", "training/partials/home_ways.html")
fill("loss.actions", "training/partials/train_mistakes.html")
fill("main_menu.activities", "training/partials/main_menu.html")
fill("profile.sections", "training/partials/profile.html")
fill("proof.topic", "training/partials/topic.html")
