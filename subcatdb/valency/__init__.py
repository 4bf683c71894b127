"""The linguistic decisions behind patterns: signatures, government and readings."""
