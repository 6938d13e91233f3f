"""Turns stored runs into a static site, and holds the command line."""
