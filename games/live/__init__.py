"""The socket at /live/: it takes moves, and tells pages of each change to their games."""
