"""Every preset's workflow, from the corpora to the preset file, on a tiny encoder."""

import json
import shutil
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

import pytest
import spacy
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from scripts.corpora import catalogues, fetch, gold
from scripts.presets import calibrate, label, ntrex, prepare
from spacy_wordalign import Record, WordAlignment, write_records
from spacy_wordalign.layers.wrapper import shim_of
from spacy_wordalign.presets import files, loading, read_blueprint, write_preset
from spacy_wordalign.presets.loading import build, load_preset
from spacy_wordalign.training.grids import GridPair

ROOT = Path(__file__).parents[2]
LINES = {
    "eng": ["a red car", "The dog sleeps"],
    "fra": ["une voiture rouge", "Le chien dort"],
    "deu": ["ein rotes Auto", "Der Hund schlief"],
}
LINKS = "0-0 1-1 2-2"


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def write_corpora():
    links = WordAlignment([(0, 0), (1, 1), (2, 2)])
    pairs = list(zip(LINES["eng"], LINES["fra"], strict=True))
    records = [Record.from_text(*pair, alignment=links) for pair in pairs]
    write("data/ntrex/DOCUMENT_IDS.tsv", "one\ntwo\n")
    rows = ["language\tline\tpart\tenglish_tokens\tother_tokens\tlinks"]
    for language, lines in LINES.items():
        kind = "src" if language == "eng" else "ref"
        write(f"data/ntrex/newstest2019-{kind}.{language}.txt", "\n".join(lines))
        for line, part in [(1, "train"), (2, "dev")] * (language != "eng"):
            tokens = "0:1 2:3 6:8" if line == 1 else "0:2 4:7 9:13"
            rows.append(f"{language}\t{line}\t{part}\t{tokens}\t{tokens}\t{LINKS}")
    write(ntrex.LINKS, "\n".join(rows))
    for language in gold.XL_WA:
        write(f"data/xl-wa/{language}/dev.tsv", "".join(f"{a}\t{b}\t{LINKS}\n" for a, b in pairs))
    for name in ("fi-grc", "fi-he"):
        write_records(f"data/helfi/{name}.dev.jsonl", records)
    for name in ("train", "dev"):
        write(f"data/multimwa/mtref-{name}.tsv", Path("data/xl-wa/bg/dev.tsv").read_text())
    for name, lines in (("text.en", LINES["eng"]), ("text.cs", LINES["fra"])):
        write(f"data/czenali/{name}", "\n".join(lines))
    write("data/czenali/gold.en-cs.aligned", "1-1 2-2 3-3\n" * len(pairs))
    story = {
        "Chien_sents": "Le chien dort",
        "Dog_sents": "The dog sleeps",
        "ali_w2w_Chien_Dog": LINKS,
    }
    for name, text in story.items():
        write(f"data/alibi/story/{name}.txt", f"0\t{text}\n")
    write_records("tico.tmx", [replace(x, source_lang="en", target_lang="fr") for x in records])
    Path("data/tico-19").mkdir()
    with ZipFile("data/tico-19/all.en-fr.tmx.zip", "w") as archive:
        archive.write("tico.tmx")
    catalogues.WHEELS.mkdir(parents=True)
    for project, version in catalogues.PROJECTS.items():
        with ZipFile(catalogues.WHEELS / f"{project}-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("x/locale/fr/LC_MESSAGES/x.po", 'msgid "tea"\nmsgstr "thé"\n')
    write("corpora.toml", "".join(f"[{x.name}]\nfiles = {{}}\n" for x in Path("data").iterdir()))


def write_teacher():
    """A screened BinaryAlign with the shape of `default` as its screen, which links every word."""
    config = spacy.util.load_config("configs/default.cfg")
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    screen = shim_of(nlp.get_pipe("word_aligner").model).blueprint
    lower = {key: getattr(screen.encoder, key) for key in ("layers", "rank", "tuned_layers")}
    settings = {"screen": lower | screen.settings}
    blueprint = replace(screen, architecture="binaryalign-screened", settings=settings)
    teacher = build(blueprint)
    torch.nn.init.constant_(teacher.screen.head.logit.bias, 3)
    write_preset(teacher.screen, screen, Path("screen.safetensors"))
    write_preset(teacher, blueprint, Path("teacher.safetensors"), {"screen.": "screen.safetensors"})


@pytest.fixture
def project(tiny_configs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORDALIGN_DATA", "data")
    monkeypatch.setattr(fetch, "MANIFEST", Path("corpora.toml"))
    tiny = dict.fromkeys(label._VOTERS, "screen.safetensors")
    monkeypatch.setattr(loading, "preset_path", lambda x: files.preset_path(tiny.get(x, x)))
    shutil.copy(ROOT / "project.yml", ".")
    shutil.copytree(tiny_configs, "configs")
    write_corpora()
    write_teacher()
    yield
    for cached in (ntrex.sentences, ntrex._folder, catalogues.translations):
        cached.cache_clear()


@pytest.mark.parametrize(
    ("preset", "architecture"),
    [
        ("default", "onepass"),
        ("fast", "onepass"),
        ("instant", "instant"),
        ("binaryalign", "binaryalign-screened"),
        ("semicrf", "semicrf"),
    ],
)
def test_a_presets_workflow(project, run_workflow, preset, architecture):
    variables = {"teacher": "teacher.safetensors", "presets": "built", "device": "cpu"}
    variables["screened"] = variables["teacher"]
    Path("built").mkdir()
    if preset == "binaryalign":
        shutil.copy("screen.safetensors", "built/default.safetensors")
    fresh = "" if preset == "semicrf" else "paths.start=null"  # The shipped weights need LaBSE.
    run_workflow(f"preset-{preset}", overrides=f"training.max_steps=1 {fresh}", **variables)
    file = f"built/{preset}.safetensors"
    assert read_blueprint(Path(file)).architecture == architecture
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": file})
    (links,) = aligner.align_words([(["red", "car"], ["voiture", "rouge"])])
    assert min(links.source_scores) > 0
    scores = [json.loads(path.read_text()) for path in Path("training").glob("*/scores.json")]
    assert [x["steps"] for x in scores] == [1]
    assert all(("align_aer_helfi" in x["dev"]["after"]) == (preset != "semicrf") for x in scores)
    if preset == "default":
        state = load_preset("built/binaryalign.safetensors").preset_state()
        screen = {f"screen.{name}": x for name, x in load_file(file).items()}
        for name, weight in (load_file("teacher.safetensors") | screen).items():
            assert state[name].equal(weight.to(state[name].dtype))


def test_average_goes_halfway_back_to_the_start(project):
    nlp = spacy.blank("xx")
    aligner = nlp.add_pipe("word_aligner", config={"preset": "screen.safetensors"})
    nlp.config["paths"]["start"] = "screen.safetensors"
    for weight in aligner.module.preset_state().values():
        weight += 0.25
    nlp.to_disk("trained")
    prepare.main(Path("corpus"))
    calibrate.main(Path("trained"), Path("corpus/dev"), Path("new.safetensors"), average=True)
    built = load_file("new.safetensors")
    for name, start in load_file("screen.safetensors").items():
        assert name.startswith("head.logit") or built[name].allclose(start + 0.125, atol=0.01)


def test_a_model_that_links_few_words_has_no_vote(project):
    def voter(logit, weight):
        model = load_preset("screen.safetensors")
        calibrate.rescale(model.head.logit, 0, logit)
        return model, weight

    pairs = [GridPair.unlinked(("red", "car"), ("voiture", "rouge"))]
    (pair,) = label.vote([voter(1, 0.3), voter(5, 0.1), voter(-4, 0.6)], pairs)
    assert pair.grid == pytest.approx(torch.full((2, 2), 2.0).sigmoid().numpy(), abs=1e-4)
    assert label.vote([voter(-4, 1)], pairs) == []


def test_a_preset_refuses_another_screen_than_its_own(project):
    Path("screen.safetensors").write_bytes(Path("teacher.safetensors").read_bytes())
    aligner = spacy.blank("xx").add_pipe("word_aligner", config={"preset": "teacher.safetensors"})
    with pytest.raises(ValueError, match="made with another screen.safetensors"):
        aligner.load()
    Path("screen.safetensors").unlink()
    with pytest.raises(FileNotFoundError, match="screen.safetensors beside it"):
        aligner.load()


@pytest.mark.parametrize("screen", ["default", "screen.safetensors"])
def test_a_preset_of_0_2_keeps_the_screen_that_it_named(project, monkeypatch, screen):
    with safe_open("teacher.safetensors", "pt") as file:
        metadata = file.metadata() | {"includes": json.dumps({"screen.": screen})}
    del metadata["included_sha256"]
    save_file(load_file("teacher.safetensors"), "old.safetensors", metadata)
    assert sha256(files.SCREEN_OF_0_2.read_bytes()).hexdigest().startswith("a44989a130bd380c")
    monkeypatch.setattr(files, "SCREEN_OF_0_2", Path("screen.safetensors"))
    assert load_preset("old.safetensors").screen.head.logit.bias.item() == 3
