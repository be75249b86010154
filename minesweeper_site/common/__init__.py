"""What every app needs. This package imports no other of the site's."""
