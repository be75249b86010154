"""Link previews: the title, line and picture that a chat shows for one of the site's addresses.

A page says `{% link_preview object %}`, and the `Previewer` for that type of object writes its
meta tags. They link to a picture, for which the same previewer later builds a `Card`. Neither step
knows who is asking, so each shows only what an anonymous visitor may see.

A card has text and a stock illustration, never a game's cells. Chat apps keep pictures for ever,
and the mines of any ended game can still become a challenge.
"""

from games.previews import core  # noqa: F401  # registers the core's previewers
