import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "benchmarks"


def test_the_index_lists_every_benchmark_and_no_other():
    runnable = {
        ".".join(path.relative_to(FOLDER).with_suffix("").parts)
        for path in FOLDER.glob("*/**/*.py")
        if '__name__ == "__main__"' in path.read_text("utf-8")
    }
    listed = re.findall(r"(?m)^\| `(\w+\.[\w.]+)`", (FOLDER / "README.md").read_text("utf-8"))
    assert set(listed) == runnable - {"speed.trial"}
