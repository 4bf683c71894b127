"""The syntax of each input format."""
