from random import Random

from scripts.presets.augment import Gold, augment, join, merge_words, split_words


def copy_pair(number):
    """Each word is its own translation, in reverse order, and no two pairs share a character."""
    words = tuple(chr(0x4E00 + 100 * number + k) + chr(0x7000 + 100 * number + k) for k in range(8))
    return Gold((*words, f"extra{number}"), words[::-1], {(i, 7 - i): True for i in range(8)})


def test_augmented_links_stay_true():
    pairs = [copy_pair(number) for number in range(40)]
    changed = [pair for seed in range(10) for pair in augment(pairs, Random(seed))]
    assert len({(len(x.source), len(x.target)) for x in changed}) > 10
    for source, target, links in changed:
        overlaps = {
            (i, j) for i, a in enumerate(source) for j, b in enumerate(target) if set(a) & set(b)
        }
        assert set(links) == overlaps


def test_splitting_and_merging_keep_the_text():
    pair = copy_pair(0)
    for number in range(1, 6):
        pair = join(pair, copy_pair(number), crossed=True)
    finer, coarser = split_words(pair, Random(0)), merge_words(pair, Random(0))
    assert len(coarser.target) < len(pair.target) < len(finer.target)
    assert "".join(finer.target) == "".join(coarser.target) == "".join(pair.target)
