"""Measures the CPU time and peak memory of reading the same text in each corpus format.

Each file is read in a fresh process as `ingest` reads it: validated, scanned, read again and
decoded to sentences. Compare the time per token with that of `build.benchmarks.ingest`.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from build.fixtures.corpus_files import WRITERS
from subcatdb.output.writers import OutputFormat, write_rows
from subcatdb.readers import decode_block, find_sources

COLUMNS = ("format", "words", "file_mb", "extract_us_per_word", "total_us_per_word", "growth_mb")
_WARM_UP_PARAGRAPH_COUNT = 50


def read_paragraphs(corpus: Path, word_count: int, sentences_per_paragraph: int) -> list[str]:
    """Return paragraphs of `word_count` words in all, from the start of the text `corpus`."""
    sentences = (
        sentence.text
        for source in find_sources(corpus).sources
        for block in source.read_blocks()
        for sentence in decode_block(block).sentences
    )
    paragraphs = []
    for batch in batched(sentences, sentences_per_paragraph, strict=False):
        paragraphs.append(" ".join(batch))
        word_count -= paragraphs[-1].count(" ") + 1
        if word_count <= 0:
            break
    return paragraphs


def measure_file(warm_up_path: Path, path: Path) -> tuple[float, float, int]:
    """Return the CPU seconds of extracting and of decoding `path`, and the growth of the memory.

    `warm_up_path` is read first, so that imports do not count.
    """
    for source in find_sources(warm_up_path).sources:
        list(map(decode_block, source.read_blocks()))
    process = psutil.Process()
    initial_memory = peak_memory = process.memory_info().rss
    decode_seconds = 0.0
    start_time = time.process_time()
    sources = find_sources(path, spool_directory=path.parent).sources
    for is_scan in (True, False):
        for block in (block for source in sources for block in source.read_blocks()):
            if not is_scan:
                decode_start_time = time.process_time()
                decode_block(block)
                decode_seconds += time.process_time() - decode_start_time
            peak_memory = max(peak_memory, process.memory_info().rss)
    total_seconds = time.process_time() - start_time
    return total_seconds - decode_seconds, total_seconds, peak_memory - initial_memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a file or directory of raw text")
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 2_000_000])
    parser.add_argument("--formats", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument("--sentences-per-paragraph", type=int, default=1)
    arguments = parser.parse_args()
    rows = []
    for word_count in arguments.words:
        paragraphs = read_paragraphs(
            arguments.corpus, word_count, arguments.sentences_per_paragraph
        )
        word_count = sum(paragraph.count(" ") + 1 for paragraph in paragraphs)
        for name in arguments.formats:
            with TemporaryDirectory() as directory, ProcessPoolExecutor(1) as executor:
                warm_up_path, path = (
                    Path(directory, f"small.{name}"),
                    Path(directory, f"large.{name}"),
                )
                warm_up_path.write_bytes(WRITERS[name](paragraphs[:_WARM_UP_PARAGRAPH_COUNT]))
                size = path.write_bytes(WRITERS[name](paragraphs))
                *seconds, growth = executor.submit(measure_file, warm_up_path, path).result()
            microseconds = [round(1e6 * value / word_count, 2) for value in seconds]
            rows.append((name, word_count, round(size / 1e6, 1), *microseconds, growth // 10**6))
    write_rows(COLUMNS, rows, OutputFormat.TSV, sys.stdout)


if __name__ == "__main__":
    main()
