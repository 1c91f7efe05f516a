from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithProject(build_py):
    """Put the spaCy project in the wheel, for `wordalign train` and `wordalign init`."""

    def run(self) -> None:
        super().run()
        for pattern in ("project.yml", "configs/*.cfg", "assets/sample-*.jsonl"):
            for path in Path().glob(pattern):
                copy = Path(self.build_lib, "spacy_wordalign/training/project", path)
                self.mkpath(str(copy.parent))
                self.copy_file(str(path), str(copy))


setup(cmdclass={"build_py": BuildWithProject})
