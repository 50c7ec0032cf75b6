import pytest

from padic.io import read_network


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it."""

    def save_and_read(content, name="network.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_network(path, **options)

    return save_and_read
