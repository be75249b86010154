"""The rules of the game. No Django; randomness and time come in as arguments."""
