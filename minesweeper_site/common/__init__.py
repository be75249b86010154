"""The ground floor: what every app needs. It imports nothing else of ours."""
