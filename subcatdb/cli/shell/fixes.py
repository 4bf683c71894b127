"""The REPL commands `fix` and `undo`, which correct numbered examples."""

import re

from subcatdb.errors import QueryError
from subcatdb.messages import Message, format_count
from subcatdb.result import Result
from subcatdb.storage.lexicon import ReadOnlyLexicon
lazy from subcatdb.corrections import correct_instances, parse_assignments, undo_corrections

_NUMBER_LIST = re.compile(r"[0-9]{1,9}(?:[\s,]+[0-9]{1,9})*")
_FIX_ARGUMENT = re.compile(
    rf"(?P<numbers>{_NUMBER_LIST.pattern})\s+(?P<reject>reject\b[\s,]*)?(?P<assignments>.*)",
    re.IGNORECASE | re.DOTALL,
)


def fix_examples(lexicon: ReadOnlyLexicon, examples: Result | None, argument: str) -> Result:
    """Correct rows of `examples` in `lexicon`, as in the `argument` "3, 5 frame = nd"."""
    if examples is None or "instance_id" not in examples.columns:
        raise QueryError("`fix` needs preceding examples, such as `examples of geben`.")
    if not (match := _FIX_ARGUMENT.fullmatch(argument)):
        raise QueryError(
            "Expected row numbers and a change: `fix 3 frame = nd`, `fix 3, 5 reject`."
        )
    row_numbers = _parse_numbers(match["numbers"])
    for row_number in row_numbers:
        if not 1 <= row_number <= len(examples):
            raise QueryError(
                f"Invalid row number {row_number}: the last examples have "
                f"{format_count(len(examples), 'row')}."
            )
    values = parse_assignments([match["assignments"]] if match["assignments"] else [])
    note = values.pop("note", None)
    if bool(values) == bool(match["reject"]):
        raise QueryError("Expected either `reject` or values, such as `frame = nd`.")
    id_list = ", ".join(str(examples[number - 1]["instance_id"]) for number in row_numbers)
    result = correct_instances(
        f"instance_id in ({id_list})", lexicon, values=values, reject=not values, note=note
    )
    result.notes = [
        Message(text).render(lambda parameter: f"`{parameter.name} {parameter.value}`")
        for text in result.notes
    ]
    return result


def undo_fixes(lexicon: ReadOnlyLexicon, argument: str) -> Result:
    """Undo the corrections of `lexicon` whose ids `argument` lists."""
    if not _NUMBER_LIST.fullmatch(argument):
        raise QueryError("Expected the id of a correction. `SELECT * FROM corrections` lists them.")
    return undo_corrections(_parse_numbers(argument), lexicon)


def _parse_numbers(text: str) -> list[int]:
    return [int(word) for word in text.replace(",", " ").split()]
