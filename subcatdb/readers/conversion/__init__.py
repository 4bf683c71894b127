"""Conversion of phrase structures and Universal Dependencies to TIGER dependency trees."""
