import runpy
import shutil
import sys
import warnings
from pathlib import Path

import pytest
import spacy
import torch
import weasel.cli.run
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

TEXT = """
She bought a red car . Elle a acheté une voiture rouge . The dog sleeps in the garden , and we
drink tea . Le chien dort dans le jardin , et nous buvons du thé . Der Hund schläft im Garten .
abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ 0123456789 !?'"-[]<>/()
"""


def wordpiece():
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]
    letters = sorted(set("".join(TEXT.split())))
    pieces = dict.fromkeys([*specials, *letters, *(f"##{c}" for c in letters), *TEXT.split()[:30]])
    tokenizer = Tokenizer(models.WordPiece({p: k for k, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return tokenizer, dict(zip(["pad", "unk", "cls", "sep"], specials, strict=True))


def roberta_style(tokenizer):
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer, {"cls": "<s>", "pad": "<pad>", "sep": "</s>", "unk": "<unk>"}


def sentencepiece():
    letters = sorted(set("".join(TEXT.split())))
    words = dict.fromkeys(f"▁{word}" for word in TEXT.split()[:30])
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *letters, *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return roberta_style(tokenizer)


def bpe():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(
        vocab_size=340,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([TEXT], trainer)
    return roberta_style(tokenizer)


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    """Folders of random two-layer encoders, one for each kind of tokenizer."""
    folders = {}
    for build, family in [(wordpiece, "bert"), (sentencepiece, "xlm-roberta"), (bpe, "roberta")]:
        backend, specials = build()
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_object=backend, **{f"{role}_token": text for role, text in specials.items()}
        )
        config = AutoConfig.for_model(
            family,
            vocab_size=len(tokenizer),
            hidden_size=32,
            num_hidden_layers=2,
            num_attention_heads=2,
            intermediate_size=64,
            max_position_embeddings=128,
            type_vocab_size=2 if family == "bert" else 1,
            pad_token_id=tokenizer.pad_token_id,
        )
        folder = tmp_path_factory.mktemp(build.__name__)
        torch.manual_seed(0)
        AutoModel.from_config(config).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        folders[build.__name__] = folder
    return folders


@pytest.fixture(scope="session")
def tiny_config(tiny_encoders):
    """An untrained OnePass. Its scores are low, and the threshold keeps some of them."""
    encoder = {
        "@architectures": "spacy-wordalign.Encoder.v1",
        "name": str(tiny_encoders["wordpiece"]),
    }
    model = {"@architectures": "spacy-wordalign.OnePass.v1", "channels": 16, "blocks": 1}
    return {"model": model | {"encoder": encoder}, "threshold": 0.05}


@pytest.fixture(scope="session")
def tiny_pipeline(tiny_config, tmp_path_factory):
    torch.manual_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config=tiny_config)
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def default_nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner")
    return nlp


@pytest.fixture
def run_workflow(monkeypatch):
    """Run a workflow through Weasel, with its commands in this process to save their start-up."""

    def run_command(command, capture):
        python, flag, module, *args = command
        assert (python, flag) == (sys.executable, "-m")
        monkeypatch.setattr(sys, "argv", [module, *args])
        with pytest.raises(SystemExit) as ended, warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".* found in sys.modules")
            runpy.run_module(module, run_name="__main__")
        if ended.value.code:
            raise ended.value

    def run(workflow, **variables):
        overrides = {f"vars.{key}": value for key, value in variables.items()}
        weasel.cli.run.project_run(Path.cwd(), workflow, overrides=overrides)

    monkeypatch.setattr(weasel.cli.run, "run_command", run_command)
    return run


@pytest.fixture(scope="session")
def tiny_configs(tiny_encoders, tmp_path_factory):
    """configs/, on a narrow encoder with as many layers and heads as the real ones."""
    encoder, folder = tmp_path_factory.mktemp("deep"), tmp_path_factory.mktemp("configs")
    shutil.copytree(tiny_encoders["wordpiece"], encoder, dirs_exist_ok=True)
    sizes = {"num_hidden_layers": 12, "num_attention_heads": 12, "hidden_size": 48}
    AutoModel.from_config(AutoConfig.from_pretrained(encoder, **sizes)).save_pretrained(encoder)
    for path in Path(__file__).parents[1].glob("configs/*.cfg"):
        config = spacy.util.load_config(path)
        if model := config["components"]["word_aligner"].get("model"):
            model["encoder"].update(name=str(encoder), revision=None)
        config.to_disk(folder / path.name)
    return folder
