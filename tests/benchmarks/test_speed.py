import json
import sys

import pytest
import spacy

from benchmarks.speed import presets as speed
from benchmarks.speed.trial import Preset


def test_a_preset_is_timed_and_its_operations_are_counted(tiny_config, tmp_path):
    path = tmp_path / "tiny.safetensors"
    aligner = spacy.blank("en").add_pipe("word_aligner", config=tiny_config).load()
    aligner.save_preset(path)
    pairs = [(["a", "red", "car"], ["une", "voiture"])]
    system = Preset(str(path))
    system.align([(["She"], ["Elle"])])
    assert len(system.align(pairs)) == 1
    # Two layers of width 32, on five pieces and three special ones, or four if the sides are apart.
    a_piece = 2 * 2 * (4 * 32 * 32 + 2 * 32 * 64)
    assert system.operations(pairs) in (8 * a_piece, 9 * a_piece)


def test_the_report_has_ratios_errors_and_failures(tmp_path, monkeypatch):
    (tmp_path / "classic").mkdir()
    (tmp_path / "classic/roen.src-tgt").write_text("a b ||| c d\ne ||| f\n")
    (tmp_path / "classic/roen.gold").write_text("1-1 2-2\n1-1\n")
    canned = {"simalign": (5, [[0, 0], [1, 0]]), "default": (20, [[0, 0], [1, 1]])}

    def trial(job, threads):
        if not job:
            return {"gflops": 100, "instructions": "AVX2", "threads": threads}
        if job["name"] not in canned:
            raise ChildProcessError("no weights")
        rate, links = canned[job["name"]]
        rate /= 2 if job["checkout"] else 1
        costs = {"peak_memory_mib": 900, "startup_seconds": 3, "latency_ms": 70}
        return {"links": [links], "pairs_per_second": rate, "gflops": 4 * rate, **costs}

    monkeypatch.setattr(speed, "trial", trial)
    monkeypatch.setattr(speed, "blank_startup", lambda: 2)
    monkeypatch.setattr(speed, "find_spec", lambda name: True)
    monkeypatch.setattr(speed, "plot", lambda report, path: path.touch())
    monkeypatch.setenv("WORDALIGN_DATA", str(tmp_path))
    options = ["--limit", "1", "--output", str(tmp_path), "--systems", *canned, "fast"]
    options.append("default@old")
    monkeypatch.setattr(sys, "argv", ["speed.py", *options])
    with pytest.raises(SystemExit, match="^1$"):
        speed.main()
    table = (tmp_path / "speed.md").read_text(encoding="utf-8")
    assert "| SimAlign | 5.0 | 1.00 | 50.0 | 900 | 3.0 | 70 | 20% |" in table
    assert "| `default` | 20.0 | 4.00 | 0.0 | 900 | 3.0 | 70 | 80% |" in table
    assert "2.00 times its speed in old" in table and "2.0 s: `default` 1.50" in table
    assert json.loads((tmp_path / "speed.json").read_text())["failures"] == {"fast": "no weights"}
    assert (tmp_path / "speed.png").exists()
