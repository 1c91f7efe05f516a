"""Peak memory of `align` with ten target languages, against the same calls with one.

It fails at 1.2 times or more. Each figure comes from a process of its own. The resident size
includes pages of mapped files, which depend on the disk cache, so private memory is given too.
"""

import argparse
import resource
import subprocess
import sys

import psutil

ALLOWED = 1.2
SOURCE = "She bought a red car."
TARGETS = {
    "fr": "Elle a acheté une voiture rouge.",
    "de": "Sie kaufte ein rotes Auto.",
    "es": "Ella compró un coche rojo.",
    "ru": "Она купила красную машину.",
    "ar": "اشترت سيارة حمراء.",
    "hi": "उसने एक लाल कार खरीदी।",
    "tr": "Kırmızı bir araba aldı.",
    "th": "เธอซื้อรถสีแดง",
    "ja": "彼女は赤い車を買った。",
    "zh": "她买了一辆红色的汽车。",
}


def megabytes(preset: str, languages: list[str]) -> tuple[int, int]:
    """The peak resident size, and the private memory at the end."""
    from spacy_wordalign import align

    for k in range(len(TARGETS)):
        lang = languages[k % len(languages)]
        doc = align(SOURCE, TARGETS[lang], source_lang="en", target_lang=lang, preset=preset)
        assert doc._.alignment, lang
    now = psutil.Process().memory_info()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10, (now.rss - now.shared) >> 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--only", nargs="+", choices=TARGETS, help="print one process's sizes")
    arguments = parser.parse_args()
    if arguments.only:
        print(*megabytes(arguments.preset, arguments.only))
        return
    command = [sys.executable, "-m", __spec__.name, "--preset", arguments.preset, "--only"]
    runs = [map(int, subprocess.check_output([*command, *x]).split()) for x in (["fr"], TARGETS)]
    ratios = []
    for name, one, ten in zip(("Peak resident", "Private"), *runs, strict=True):
        ratios.append(ten / one)
        print(f"{name}: {one} MB for one language, {ten} MB for ten, {ten / one:.2f} times")
    sys.exit(max(ratios) >= ALLOWED)


if __name__ == "__main__":
    main()
