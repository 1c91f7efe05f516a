import pytest

from spacy_wordalign.formats import read_records


@pytest.fixture
def read(tmp_path):
    """Read `content` from a file called `name`, with a second side and links if given."""

    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    def read(name, content, links=None, target=None, **options):
        if links is not None:
            options["links_path"] = save("links", links)
        if target is not None:
            options["target_path"] = save(f"target-{name}", target)
        return list(read_records(save(name, content), **options))

    return read


@pytest.fixture
def texts():
    return lambda records: [(" ".join(r.source), " ".join(r.target)) for r in records]
