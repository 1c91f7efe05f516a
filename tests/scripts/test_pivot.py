import numpy

from scripts.presets.pivot import pivot, split_clitics
from spacy_wordalign.nn.pairs import POSSIBLE
from spacy_wordalign.training.grids import GridPair


def example(source, target, links, language="xx"):
    grid = numpy.zeros((len(source.split()), len(target.split())), numpy.float32)
    grid[tuple(zip(*links, strict=True))] = 1
    return GridPair(tuple(source.split()), tuple(target.split()), grid, ("eng", language))


def test_a_pivot_leaves_out_what_english_cannot_decide():
    first = example("bought cars", "a acheté voitures", [(0, 0), (0, 1), (1, 2)])
    second = example("bought cars", "hat Autos gekauft", [(0, 0), (0, 2), (1, 1)])
    assert pivot(first, second).grid.tolist() == [[POSSIBLE, 0, POSSIBLE]] * 2 + [[0, 1, 0]]


def test_clitics_split_only_where_english_has_them():
    pair = example("and the dog house", "והכלב בית", [(0, 0), (1, 0), (2, 0), (3, 1)], "heb")
    split = split_clitics(pair)
    assert split.target == ("ו", "ה", "כלב", "בית")
    assert split.grid.tolist() == numpy.eye(4).tolist()
