"""Every write. Each service keeps its transaction short, and the solver outside it."""
