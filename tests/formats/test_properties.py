import gzip
from itertools import islice

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_wordalign.errors import InputError
from spacy_wordalign.formats import Record, read_records, write_records
from spacy_wordalign.formats.record import BLANKS
from spacy_wordalign.formats.registry import READABLE
from spacy_wordalign.links import WordAlignment

pytestmark = pytest.mark.filterwarnings("ignore::spacy_wordalign.errors.InputWarning")
seeded = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = ['"', '""', ",", ";", "|", "source", "target", "en", "fr", "N/A", "0-0", "\u2028", "\x85"]
PLAIN_WORDS = st.sampled_from([*AWKWARD, "\u3000", "10\u00a0km"]) | st.text(
    st.characters(codec="utf-8", exclude_characters=BLANKS + "\x00\x1a\ufeff|"),
    min_size=1,
    max_size=4,
)
ANY_WORDS = PLAIN_WORDS | st.sampled_from([" ", "\n", "máy bay", "|||", "\ufeff"])


@st.composite
def records(draw, words):
    source, target = (tuple(draw(st.lists(words, max_size=4))) for _ in range(2))
    pairs = [(i, j) for i in range(len(source)) for j in range(len(target))]
    some = st.lists(st.sampled_from(pairs), max_size=4) if pairs else st.just([])
    sure = [(i, j, draw(st.integers(0, 1000)) / 1000) for i, j in draw(some)]
    return Record(source, target, WordAlignment(sure, possible=draw(some)))


def words(record):
    return record.source, record.target


def links(record):
    return (record.alignment or WordAlignment()).to_pharaoh()


def scores(record):
    return [link.score for link in record.alignment]


@pytest.mark.parametrize(
    ("format", "vocabulary", "kept"),
    [
        ("bitext", PLAIN_WORDS, [words]),
        ("tsv", PLAIN_WORDS, [words, links]),
        ("csv", PLAIN_WORDS, [words, links]),
        ("jsonl", ANY_WORDS, [words, links, scores]),
        ("spacy", ANY_WORDS, [words, links, scores]),
        ("pharaoh", ANY_WORDS, [links]),
        ("naacl", ANY_WORDS, [links, scores]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@seeded
@given(data=st.data())
def test_every_writer_round_trips(tmp_path, format, vocabulary, kept, data):
    written = data.draw(st.lists(records(vocabulary), max_size=3))
    path = tmp_path / f"file.{format}{data.draw(st.sampled_from(['', '.gz']))}"
    assert write_records(path, written) == len(written)
    read = list(read_records(path, format=format))
    for part in kept:
        assert [part(record) for record in read] == [part(record) for record in written]


@seeded
@given(record=records(PLAIN_WORDS))
def test_side_files_follow_the_order_of_the_links(tmp_path, record):
    def items(format):
        write_records(tmp_path / format, [record], format=format)
        return [item for item in (tmp_path / format).read_bytes().decode()[:-1].split(" ") if item]

    pairs = [map(int, item.replace("p", "-").split("-")) for item in items("pharaoh")]
    assert items("words") == [f"{record.source[i]}<sep>{record.target[j]}" for i, j in pairs]
    assert [float(item) for item in items("probs")] == scores(record)


FRAGMENTS = [
    *(b"\n", b"\r", b"\t", b" ", b",", b";", b'"', b"\x00", b"\xff\xfe", b"\xef\xbb\xbf", b"\xe9"),
    *(
        b" ||| ",
        b"0-0",
        b"1p9",
        b"1 1 1 S",
        b"N/A",
        b"source",
        b"links",
        b"sep=",
        b"en",
        b"\x1f\x8b",
    ),
    *(b'{"source":', b',"target":', b',"links":', b'["a"]', b"[[0,0]]", b"null", b"1e999", b"}"),
    *(b'"\\ud800"', b'<?xml version="1.0" encoding="', b'"?>', b"<tmx>", b"<tu>", b"</tu></tmx>"),
]
BYTES = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=4), max_size=12).map(b"".join)


@pytest.mark.parametrize("format", [None, *(name for name in READABLE if name != "alibi")])
@seeded
@given(data=BYTES | BYTES.map(gzip.compress), on_error=st.sampled_from(["stop", "skip"]))
def test_no_bytes_crash_a_reader(tmp_path, format, data, on_error):
    path = tmp_path / "file"
    path.write_bytes(data)
    try:
        read = list(islice(read_records(path, format=format, on_error=on_error), 50))
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert write_records(tmp_path / "out.jsonl", read) == len(read)


@seeded
@given(files=st.tuples(BYTES, BYTES, BYTES))
def test_no_bytes_crash_the_readers_of_several_files(tmp_path, files):
    paths = [tmp_path / name for name in ("A_sents.txt", "B_sents.txt", "ali_w2w_A_B.txt")]
    for path, data in zip(paths, files, strict=True):
        path.write_bytes(data)
    parallel = read_records(paths[0], target_path=paths[1], links_path=paths[2])
    for reader in (read_records(tmp_path), parallel):
        try:
            assert all(record.error is None for record in reader)
        except InputError as error:
            assert str(tmp_path) in str(error)
