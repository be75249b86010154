"""All writes to rooms. Locks are taken in one order: the room, its games, an account."""
