"""Every read that takes more than a line."""
