import subprocess
import sys

import spacy_wordalign


def test_every_public_name_is_a_class_or_a_function():
    assert all(callable(getattr(spacy_wordalign, name)) for name in spacy_wordalign.__all__)
    assert not hasattr(spacy_wordalign, "missing")


def test_the_plain_parts_import_neither_spacy_nor_torch():
    script = (
        "import sys, srsly; srsly.msgpack_loads(srsly.msgpack_dumps({'a': 1}))\n"
        "from spacy_wordalign import WordAlignment, formats, metrics, symmetrize\n"
        "print(sorted({'spacy', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
