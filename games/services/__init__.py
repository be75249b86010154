"""Every write. Each service keeps its transaction short, and the solver outside it.

A service that takes `now` acts as of that moment, which lets the demonstration play in the past.
Requests leave it out, and get the server's time.
"""
