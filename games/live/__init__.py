"""The socket at /live/. It takes moves, and tells clients of each change to what they follow.

Everything here runs on a worker's event loop, and hands database work to threads.

- `session` serves one socket: it reads `messages`, and passes each to a subscription.
- `subscriptions` says what a subscription is. `games` and `calls` are two kinds of them.
- `writer` stores the moves of all sockets, many with each commit.
- `cache` keeps the games in use, and finds the changes that were made elsewhere.
- `guards` limits sockets. `poller` repeats work, and `alarms` does it at a stored time.
"""
