from django.dispatch import Signal

# Sent with `user` before an account is deleted. An app that keeps more of a player than one short
# cascade would remove erases it here. It is sent twice: first outside any transaction, for the bulk
# of the work, and then inside the one that deletes the account, for whatever came meanwhile.
deleting_account = Signal()

# Sent with `user` and `old_name` once a change of name is stored, for apps that keep a copy of it.
account_renamed = Signal()
