"""The solver's results as whole sentences, ready for translation."""
