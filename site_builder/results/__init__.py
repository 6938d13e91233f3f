"""Turns stored runs into what the results page shows."""
