import pytest

from tests.readers.samples import read_file


@pytest.fixture
def write_file(tmp_path):
    def write(content, name="input"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read_content(write_file):
    """Return a function that writes its `content` to a file and decodes that file."""
    return lambda content, **options: read_file(write_file(content), **options)
