"""Link previews: the title, line and picture that a chat shows for one of the site's addresses.

A page says `{% link_preview object %}`, and the `Previewer` for that type of object writes its
tags. They name a picture, for which the same previewer later fills in a `Card`. Neither step is
told who is asking, so each says only what a stranger may know.

A card holds words and a stock illustration, and never a game's cells. A chat keeps a picture for
good, and the mines of any ended game can still become a challenge's.
"""

from games.previews import core  # noqa: F401  # registers the core's previewers
