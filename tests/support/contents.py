"""Comparison of lexicons. The functions are defined in build/, whose scripts also use them."""

from build.fixtures.contents import assert_counts_are_exact, query_rows, read_contents

__all__ = ["assert_counts_are_exact", "query_rows", "read_contents"]
