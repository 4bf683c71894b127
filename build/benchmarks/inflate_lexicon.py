"""Create a synthetic lexicon with a multiple of the instances of a real one.

    python -m build.benchmarks.inflate_lexicon lexicon.duckdb large.duckdb --times 10

Each copy is a new set of documents. Exact copies would not add keys to the count tables, so every
copy after the first renames a fraction of the noun heads, which simulates vocabulary growth.
"""

import argparse
from pathlib import Path

import pyarrow
from pyarrow import compute

from subcatdb.instances import HeadType
from subcatdb.storage.compaction import compact_counts, merge_counts_if_due
from subcatdb.storage.database import Database
from subcatdb.storage.documents import insert_documents, list_document_ids, read_documents
from subcatdb.storage.rows import RowBatch
from subcatdb.storage.writer import append_batches, read_row_batches

RENAMED_ROW_STRIDE = 5


def inflate_lexicon(source_path: Path, output_path: Path, copy_count: int) -> None:
    """Write `copy_count` copies of the lexicon `source_path` to the new file `output_path`."""
    if output_path.exists():
        raise SystemExit(f"{output_path} already exists.")
    with Database(source_path).read() as source:
        documents = read_documents(source)
        document_ids = list_document_ids(documents)
        for copy_index in range(copy_count):
            id_offset = copy_index * max(document_ids)
            document_id_map = {source_id: source_id + id_offset for source_id in document_ids}
            copied_documents = [
                document._replace(
                    document_id=document_id_map[document.document_id],
                    document=f"{copy_index}/{document.document}",
                    path=None,
                    checksum=f"{copy_index}-{document.checksum}",
                )
                for document in documents
            ]
            with Database(output_path).transaction(create=True) as target:
                insert_documents(target, copied_documents)
                for batch in read_row_batches(source, document_id_map):
                    if copy_index:
                        batch = _rename_heads(batch, copy_index)
                    append_batches(target, [batch])
                if copy_index == copy_count - 1:
                    compact_counts(target)
                else:
                    merge_counts_if_due(target)


def _rename_heads(batch: RowBatch, copy_index: int) -> RowBatch:
    table = batch.complements
    is_sampled = pyarrow.array(
        [(row_index + copy_index) % RENAMED_ROW_STRIDE == 0 for row_index in range(len(table))],
        "bool",
    )
    is_renamed = compute.and_(is_sampled, compute.equal(table["head_type"], HeadType.NOUN.value))
    suffixed_heads = compute.binary_join_element_wise(table["head"], str(copy_index), "")
    heads = compute.if_else(is_renamed, suffixed_heads, table["head"])
    head_column_index = table.column_names.index("head")
    return batch._replace(complements=table.set_column(head_column_index, "head", heads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source_path", type=Path)
    parser.add_argument("output_path", type=Path)
    parser.add_argument("--times", type=int, default=10, help="the number of copies")
    arguments = parser.parse_args()
    inflate_lexicon(arguments.source_path, arguments.output_path, arguments.times)


if __name__ == "__main__":
    main()
