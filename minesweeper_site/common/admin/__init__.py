"""The parts from which each app builds its pages for staff."""
