"""The stored files as sequences of sentence fingerprints, by which their content is compared."""

from array import array
from collections import defaultdict
from collections.abc import Collection
from itertools import accumulate, pairwise

import pyarrow

from subcatdb.storage.sql import Connection, register_tables

type Fingerprints = array[int]

FILE_SENTENCES_SQL = """(
    SELECT checksum, line, sentence_id, fingerprint
    FROM (
        SELECT document_id, line, sentence_id, fingerprint FROM store.sentences
        UNION ALL
        SELECT document_id, line, NULL, fingerprint FROM store.skips WHERE fingerprint IS NOT NULL
    ) JOIN store.documents USING (document_id)
)"""
"""The sentences of each file, including those that were skipped as repeated, which have no id."""

_FILES_BY_FINGERPRINT_SQL = f"""
SELECT DISTINCT fingerprint, checksum FROM {FILE_SENTENCES_SQL} SEMI JOIN keys USING (fingerprint)
"""
_SENTENCE_COUNTS_SQL = f"""
SELECT checksum, count(*) FROM {FILE_SENTENCES_SQL} SEMI JOIN keys USING (checksum)
GROUP BY checksum
"""
_FINGERPRINTS_SQL = f"""
SELECT fingerprint FROM {FILE_SENTENCES_SQL} JOIN keys USING (checksum)
ORDER BY file_index, line, sentence_id, fingerprint
"""
_OPENINGS_SQL = f"""
SELECT checksum, min_by(fingerprint, (line, sentence_id, fingerprint), $1)
FROM {FILE_SENTENCES_SQL} GROUP BY checksum
"""


def find_files_with_sentences(
    connection: Connection, fingerprints: list[int], ignored_checksums: Collection[str]
) -> dict[int, list[str]]:
    """Map each stored one of `fingerprints` to the checksums of the files that contain it.

    The files with `ignored_checksums` are left out.
    """
    keys = pyarrow.table({"fingerprint": pyarrow.array(fingerprints, pyarrow.uint64())})
    checksums_by_fingerprint = defaultdict(list)
    with register_tables(connection, keys=keys):
        for fingerprint, checksum in connection.execute(_FILES_BY_FINGERPRINT_SQL).fetchall():
            if checksum not in ignored_checksums:
                checksums_by_fingerprint[fingerprint].append(checksum)
    return dict(checksums_by_fingerprint)


def read_fingerprints(
    connection: Connection, checksums: Collection[str]
) -> dict[str, Fingerprints]:
    """Map each of `checksums` to the fingerprints of the sentences of that file, in order."""
    if not checksums:
        return {}
    keys = pyarrow.table({"checksum": list(checksums), "file_index": range(len(checksums))})
    fingerprints = array("Q")
    with register_tables(connection, keys=keys):
        counts = dict(connection.execute(_SENTENCE_COUNTS_SQL).fetchall())
        for batch in connection.sql(_FINGERPRINTS_SQL).to_arrow_reader():
            fingerprints.frombytes(batch["fingerprint"].to_numpy().tobytes())
    offsets = accumulate((counts.get(checksum, 0) for checksum in checksums), initial=0)
    return {
        checksum: fingerprints[start:end]
        for checksum, (start, end) in zip(checksums, pairwise(offsets), strict=True)
    }


def read_openings(connection: Connection, sentence_count: int) -> dict[str, Fingerprints]:
    """Map the checksum of each file with sentences to its first `sentence_count` fingerprints."""
    rows = connection.execute(_OPENINGS_SQL, [sentence_count]).fetchall()
    return {checksum: array("Q", fingerprints) for checksum, fingerprints in rows}
