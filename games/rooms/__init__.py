"""Playing together: races and co-op games in rooms that people join by a code."""
