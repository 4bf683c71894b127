"""The user's corrections of a lexicon: making, undoing, saving and applying them."""

lazy from subcatdb.corrections.command import correct
lazy from subcatdb.corrections.files import save_corrections, save_gold
lazy from subcatdb.corrections.operations import (
    apply_file,
    correct_instances,
    list_corrections,
    undo_corrections,
)
lazy from subcatdb.corrections.values import parse_assignments

__all__ = [
    "apply_file",
    "correct",
    "correct_instances",
    "list_corrections",
    "parse_assignments",
    "save_corrections",
    "save_gold",
    "undo_corrections",
]
