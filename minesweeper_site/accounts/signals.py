from django.dispatch import Signal

# Sent with `user`, inside the transaction that deletes the account and before any cascade. An app
# that keeps more of a player than a cascade would remove erases it here.
deleting_account = Signal()
