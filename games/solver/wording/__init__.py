"""The solver's arguments, told in whole sentences that a translator can work on."""
