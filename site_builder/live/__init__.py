"""What the live page is given, and links into it."""
