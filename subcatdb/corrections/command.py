"""The function of the command `correct`, which selects one operation by its arguments."""

from collections.abc import Iterable, Mapping

from subcatdb.arguments import StrPath
from subcatdb.corrections.files import save_corrections, save_gold
from subcatdb.corrections.operations import (
    apply_file,
    correct_instances,
    list_corrections,
    undo_corrections,
)
from subcatdb.errors import InputError
from subcatdb.messages import Parameter
from subcatdb.result import Result
from subcatdb.storage.edits import IfConflict
from subcatdb.storage.location import LexiconLocation

_OPTIONS_BY_OPERATION = {
    "where": ("set", "reject", "note", "dry_run"),
    "file": ("note", "if_conflict", "dry_run"),
    "undo": ("dry_run",),
    "save": ("overwrite",),
    "gold": ("overwrite",),
}


def correct(
    file: StrPath | None = None,
    db: LexiconLocation = None,
    *,
    where: str | None = None,
    set: Mapping[str, str] | None = None,
    reject: bool = False,
    undo: int | Iterable[int] | None = None,
    save: StrPath | None = None,
    gold: StrPath | None = None,
    note: str | None = None,
    if_conflict: str = IfConflict.REFUSE,
    dry_run: bool = False,
    overwrite: bool = False,
) -> Result:
    """Correct the lexicon `db` and return the changes, or by default list its corrections.

    Pass one of these:

    - `where`, a condition, with `reject` or with `set`, such as `{"lemma": "denken"}`;
    - `file`, edited examples or saved corrections, for which `if_conflict` is as in `merge`;
    - `undo`, the ids of corrections;
    - `save` or `gold`, a path for the corrections or a gold file, new unless `overwrite`.

    `note` is stored with a new correction. With `dry_run`, nothing is changed.
    """
    arguments = {
        **{"where": where, "file": file, "undo": undo, "save": save, "gold": gold, "set": set},
        **{"reject": reject, "note": note, "dry_run": dry_run, "overwrite": overwrite},
        "if_conflict": if_conflict != IfConflict.REFUSE,
    }
    _check_combination(
        [name for name, value in arguments.items() if value is not None and value is not False]
    )
    if where is not None:
        return correct_instances(
            where, db, values=set or {}, reject=reject, note=note, dry_run=dry_run
        )
    if file is not None:
        return apply_file(file, db, note=note, if_conflict=if_conflict, dry_run=dry_run)
    if undo is not None:
        return undo_corrections(undo, db, dry_run=dry_run)
    if save is not None:
        return save_corrections(save, db, overwrite=overwrite)
    if gold is not None:
        return save_gold(gold, db, overwrite=overwrite)
    return list_corrections(db)


def _check_combination(given_names: list[str]) -> None:
    """Raise unless `given_names` is empty, or is an operation followed by its options."""
    if not given_names:
        return
    first_name, *other_names = given_names
    if first_name not in _OPTIONS_BY_OPERATION:
        operation = next(key for key, names in _OPTIONS_BY_OPERATION.items() if first_name in names)
        raise InputError(t"{Parameter(first_name)} needs {Parameter(operation)}.")
    for name in other_names:
        if name not in _OPTIONS_BY_OPERATION[first_name]:
            raise InputError(t"{Parameter(name)} cannot be combined with {Parameter(first_name)}.")
