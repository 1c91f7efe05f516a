"""`wordalign` as `project.yml` calls it, with arguments that have been through Weasel."""

import sys

from ..training.command import from_weasel
from . import app

if __name__ == "__main__":
    app(from_weasel(sys.argv[1:]), prog_name="wordalign")
