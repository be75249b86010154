"""Running the site: the server, the database, limits, health and backups."""
