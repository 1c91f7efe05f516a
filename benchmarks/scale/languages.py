"""Peak memory of `align` with ten target languages, against the same calls with one.

It fails at 1.2 times or more. Each figure comes from a process of its own.
"""

import argparse
import resource
import subprocess
import sys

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


def peak_memory(preset: str, languages: list[str]) -> int:
    from spacy_wordalign import align

    for k in range(len(TARGETS)):
        lang = languages[k % len(languages)]
        doc = align(SOURCE, TARGETS[lang], source_lang="en", target_lang=lang, preset=preset)
        assert doc._.alignment, lang
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--only", nargs="+", choices=TARGETS, help="print one process's peak")
    arguments = parser.parse_args()
    if arguments.only:
        print(peak_memory(arguments.preset, arguments.only))
        return
    command = [sys.executable, "-m", __spec__.name, "--preset", arguments.preset, "--only"]
    one, ten = (int(subprocess.check_output([*command, *x])) for x in (["fr"], TARGETS))
    print(f"Ten target languages take {ten / one:.2f} times the memory of one.")
    sys.exit(ten / one >= ALLOWED)


if __name__ == "__main__":
    main()
