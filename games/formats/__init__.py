"""Text and files that people and programs exchange with the site. No Django."""
