"""Store what the installed release writes, and its interface, for later versions to be held to.

Run it once for a release, with that release importable:

    python tests/release/freeze.py CHECKOUT tests/release/VERSION
"""

import inspect
import json
import os
import pickle
import pkgutil
import random
import runpy
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

import spacy
import srsly
import torch
import typer
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import spacy_wordalign
from spacy_wordalign import Record, WordAlignment, pair, write_records
from spacy_wordalign.cli import app
from spacy_wordalign.presets import NAMES

HEAD = {"channels": 8, "blocks": 1}
SCREEN = {"screen": {"layers": 1, "rank": 2} | HEAD, "doubt": 0.2}
MODELS = {
    "onepass": ("OnePass.v1", {"name": "wordpiece", "plain_forms": True}, {"lift": 1.0} | HEAD),
    "instant": ("Instant.v1", {"name": "wordpiece"}, {"width": 8} | HEAD),
    "binaryalign": ("BinaryAlign.v1", {"name": "sentencepiece"}, {}),
    "screened": ("BinaryAlign.v2", {"name": "wordpiece"}, SCREEN),
    "semicrf": ("SemiCRF.v1", {"name": "bpe"}, {"hidden": 8, "word_features": True} | HEAD),
}
GOLD = [
    ("She bought a red car", "Elle a acheté une voiture rouge", [0, 1, 1, 2, 4, 3]),
    ("The dog sleeps", "Le chien dort", [0, 1, 2]),
]
UNSEEN = [("a RED càr [SEP] 42", "une שָׁלוֹם rouge"), ("THE DOG", "LE CHIEN DORT")]
# The encoders cannot spell runes, so only an adapted model's word statistics link these.
RUNES = {"red": "ᚱᛖᛞ", "car": "ᚲᚨᛒ", "dog": "ᚺᚢᚾ", "tea": "ᛏᛁᛃ", "garden": "ᚷᛟᚦ", "drink": "ᛊᛈᛚ"}
UNSEEN += [("red dog drink tea", "ᛏᛁᛃ ᚺᚢᚾ ᚱᛖᛞ ᛊᛈᛚ")]
TEXTS = [[source.split(), target.split()] for source, target, *_ in GOLD + UNSEEN]

DOCUMENTED = {
    "": spacy_wordalign.__all__,
    ".errors": ["InputError"],
    ".extensions": ["register_extensions"],
    ".formats": ["Record", "read_records", "write_records"],
    ".metrics": ["AlignmentScores", "Breakdown", "Calibration", "MacroScores"],
    ".nn.semimarkov": ["Potentials", "log_partition", "marginals", "viterbi"],
    ".symmetrize": ["symmetrize"],
}


def parameters(function):
    return [
        f"{x.name} {x.kind.name} {'required' if x.default is x.empty else 'optional'}"
        for x in inspect.signature(function).parameters.values()
    ]


def interface(checkout):
    names = {}
    for module, members in DOCUMENTED.items():
        for member in members:
            name = f"spacy_wordalign{module}:{member}"
            value = pkgutil.resolve_name(name)
            names[name] = None if member == "InputError" else parameters(value)
            for key, x in vars(value).items() if inspect.isclass(value) else ():
                if not key.startswith("_") and (inspect.isfunction(x) or isinstance(x, property)):
                    names[f"{name}.{key}"] = parameters(x) if inspect.isfunction(x) else None
    project = srsly.read_yaml(checkout / "project.yml")
    groups = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["entry-points"]
    return {
        "names": names,
        "registered": {
            f"{kind} {name}": parameters(spacy.registry.get(kind, name))
            for kind, members in ((key.removeprefix("spacy_"), x) for key, x in groups.items())
            for name in members
            if name.startswith("spacy-wordalign.")
        },
        "settings": list(spacy.blank("xx").get_factory_meta("word_aligner").default_config),
        "presets": NAMES,
        "configs": sorted(path.name for path in checkout.glob("configs/*.cfg")),
        "project_runs": [*project["workflows"], *(x["name"] for x in project["commands"])],
        "project_vars": list(project["vars"]),
        "commands": {
            name: {
                "arguments": sum(x.param_type_name == "argument" for x in command.params),
                "flags": {
                    flag: "switch" if x.is_flag else "value"
                    for x in command.params
                    if x.param_type_name == "option"
                    for flag in x.opts + x.secondary_opts
                },
            }
            for name, command in typer.main.get_command(app).commands.items()
        },
    }


def trained(architecture, encoder, settings):
    encoder = {"@architectures": "spacy-wordalign.Encoder.v1", "rank": 2} | encoder
    model = {"@architectures": f"spacy-wordalign.{architecture}", "encoder": encoder}
    torch.manual_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner", config={"model": model | settings})
    examples = []
    for source, target, sources in GOLD:
        doc = pair(nlp.make_doc(source), nlp.make_doc(target))
        doc._.alignment = [(i, j) for j, i in enumerate(sources)]
        examples.append(Example(nlp.make_doc(source), doc))
    sgd = nlp.create_optimizer()
    sgd.learn_rate = 0.01
    for _ in range(80):
        nlp.update(examples, sgd=sgd)
    return nlp


def from_preset(name):
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner", config={"preset": name})
    return nlp


def run_train_and_adapt():
    """Write `trained.safetensors`, `adapted.safetensors` and the pipeline `adapted`."""
    gold = "we drink tea\tnous buvons du thé\t0-0 1-1 2-3\nthe garden\tle jardin\t0-0 1-1\n"
    Path("gold.tsv").write_text(gold, encoding="utf-8")
    rng = random.Random(0)
    with open("corpus.txt", "w", encoding="utf-8") as corpus:
        for words in (rng.sample(list(RUNES), 3) for _ in range(200)):
            print(*words, "|||", *(RUNES[word] for word in rng.sample(words, 3)), file=corpus)
    for command in (
        "train gold.tsv --dev gold.tsv --steps 80 -o trained.safetensors",
        "adapt corpus.txt -o adapted.safetensors",
        "adapt corpus.txt -o adapted",
    ):
        code = app([*command.split(), "--preset", "onepass.safetensors"], standalone_mode=False)
        assert not code, command


def results(nlp):
    """The links at the model's own threshold, and at 0, which shows the low scores too."""
    aligner, found = nlp.get_pipe("word_aligner"), []
    for aligner.threshold in (0.0, None):
        found.append([[[i, j, round(x, 6)] for i, j, x in y] for y in aligner.align_words(TEXTS)])
    return {"all": found[0], "chosen": found[1]}


def write_docs(folder):
    doc = pair(Doc(spacy.blank("xx").vocab, ["a", "red", "car"]), spacy.blank("fr")("l'auto rouge"))
    doc._.target.ents = [doc._.target.char_span(2, 6, "THING")]
    doc._.alignment = WordAlignment([(1, 2, 0.75), (2, 1, 0.5)], possible=[(0, 0, 0.25)])
    (folder / "doc.pickle").write_bytes(pickle.dumps(doc))
    (folder / "doc.bytes").write_bytes(doc.to_bytes())
    DocBin(docs=[doc], store_user_data=True).to_disk(folder / "docs.spacy")
    record = Record(("a", "red", "car"), ("l'", "auto", "rouge"), doc._.alignment)
    write_records(folder / "records.jsonl", [record])


def write_models(checkout, folder):
    """The encoders are named by relative paths, which a test finds from its working folder."""

    class Folders:
        def mktemp(self, name):
            return Path(name)

    runpy.run_path(str(checkout / "tests/conftest.py"))["tiny_encoders"].__wrapped__(Folders())
    expected = {"texts": TEXTS}
    for number, (name, model) in enumerate(MODELS.items()):
        nlp = trained(*model)
        nlp.to_disk(name)
        expected[name] = results(nlp)
        if number < 2:  # these hold the same weights as the folder, so two models are enough
            Path(f"{name}.bytes").write_bytes(nlp.to_bytes())
            Path(f"{name}.pickle").write_bytes(pickle.dumps(nlp))
        nlp.get_pipe("word_aligner").save_preset(f"{name}.safetensors")
    run_train_and_adapt()
    expected["adapted"] = results(spacy.load(Path("adapted")))
    for name in sorted(path.name for path in Path().glob("*.safetensors")):
        nlp = from_preset(name)
        expected[name] = results(nlp)
    Path(f"{name}.pickle").write_bytes(pickle.dumps(nlp))
    shutil.make_archive(str(folder / "models"), "xztar", owner="root", group="root")
    lines = ",\n".join(f"{json.dumps(key)}: {json.dumps(x)}" for key, x in expected.items())
    (folder / "links.json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    checkout, folder = (Path(name).absolute() for name in sys.argv[1:])
    folder.mkdir(exist_ok=True)
    (folder / "interface.json").write_text(json.dumps(interface(checkout), indent=1) + "\n")
    write_docs(folder)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write_models(checkout, folder)
