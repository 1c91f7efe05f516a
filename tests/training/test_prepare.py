from pathlib import Path

import pytest

from scripts.experiments import splits as experiments
from spacy_wordalign.formats import read_records
from spacy_wordalign.training import prepare

ASSETS = Path(__file__).parents[2] / "assets"


def sources(folder, name):
    return [record.source[0] for record in read_records(folder / f"{name}.spacy")]


def write(path, line, count):
    path.write_text("".join(line.format(k) + "\n" for k in range(count)))
    return str(path)


@pytest.fixture
def gold(tmp_path):
    return write(tmp_path / "gold.tsv", "s{0} x\tt{0} y\t0-0 1p1", 10)


def test_the_sample_keeps_its_possible_links(tmp_path):
    prepare.main(tmp_path, sample=ASSETS)
    converted = [record.alignment for record in read_records(tmp_path / "dev.spacy")]
    assert converted == [record.alignment for record in read_records(ASSETS / "sample-dev.jsonl")]
    assert any(links.possible for links in converted)


def test_with_no_dev_file_pairs_are_held_out(tmp_path, gold, capsys):
    prepare.main(tmp_path, train=gold, test=gold, sample=ASSETS)
    train, dev = sources(tmp_path, "train"), sources(tmp_path, "dev")
    assert (len(train), len(dev), len({*train, *dev})) == (8, 2, 10)
    assert "2 of the 10 pairs are held out" in capsys.readouterr().out
    prepare.main(tmp_path, train=gold, holdout=0)
    assert sources(tmp_path, "dev") == sources(tmp_path, "train")
    assert not (tmp_path / "test.spacy").exists()


def test_links_and_targets_may_be_in_their_own_files(tmp_path):
    links = write(tmp_path / "links", "1-2", 2)
    pairs = write(tmp_path / "pairs", "s{0} ||| t u", 2)
    parallel = write(tmp_path / "en", "d{0}", 2) + "," + write(tmp_path / "fr", "t u", 2)
    prepare.main(tmp_path, train=f"{pairs},{links}", dev=f"{parallel},{links}", gold_base=1)
    for name, first in (("train", "s0"), ("dev", "d0")):
        record = next(read_records(tmp_path / f"{name}.spacy"))
        assert (record.source, record.alignment.to_pharaoh()) == ((first,), "0-1")


def test_mistakes_are_named(tmp_path, gold):
    with pytest.raises(ValueError, match="vars.train"):
        prepare.main(tmp_path)
    with pytest.raises(ValueError, match="holdout is a share"):
        prepare.main(tmp_path, train=gold, holdout=8)
    with pytest.raises(ValueError, match="One pair"):
        prepare.main(tmp_path, train=write(tmp_path / "one.tsv", "a\tb\t0-0", 1))


def test_experiments_never_train_on_their_test_pairs(tmp_path, monkeypatch):
    write(tmp_path / "roen.src-tgt", "s{0} ||| t", 153)
    write(tmp_path / "roen.gold", "1-1", 153)
    monkeypatch.setattr(experiments, "fetch", lambda name: tmp_path)
    experiments.main(tmp_path, pair="roen", shots=5)
    seen = sources(tmp_path, "train") + sources(tmp_path, "dev")
    assert sorted(seen) == ["s0", "s1", "s2", "s3", "s4"]
    assert sources(tmp_path, "test") == ["s150", "s151", "s152"]
