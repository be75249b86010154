"""The move path under load: `python -m tests.benchmarks.load`."""
