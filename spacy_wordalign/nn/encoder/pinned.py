"""The files of the encoders that the presets were trained on. This imports no transformers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from .bert import map_bert

LABSE, _LABSE_PIECES = "sentence-transformers/LaBSE", 501_153
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The commits that the presets were trained on, which are used where no revision is given."""

WEIGHTS = "model.safetensors"


def is_pinned(name: str, revision: str | None) -> bool:
    return name in REVISIONS and revision in (None, REVISIONS[name]) and not Path(name).is_dir()


def download(name: str) -> Path:
    """Each file is asked for by its commit, which needs no network if the cache has it."""
    pieces = "vocab.txt" if name == LABSE else "tokenizer.json"
    with explaining_download(name, Exception):  # the hub's client has errors of its own
        for file in ("config.json", "tokenizer_config.json", pieces, WEIGHTS):
            folder = Path(hf_hub_download(name, file, revision=REVISIONS[name])).parent
    return folder


def labse_pieces(folder: Path) -> dict[str, int]:
    """The same as in LaBSE's tokenizer.json, which takes half as long again to read."""
    file = folder / "vocab.txt"
    # The library's own reader would trim the pieces that end in a no-break space.
    pieces = file.read_bytes().decode("utf-8", "replace").split("\n")[:-1]
    if len(pieces) != _LABSE_PIECES:
        raise ValueError(f"{file} is damaged. Delete it, and it will be downloaded again.")
    return dict(zip(pieces, range(_LABSE_PIECES), strict=True))


def load_bare_labse(layers: int) -> tuple[Any, Any]:
    """As `load_pretrained`, a second sooner, for a model that will never be saved."""
    with naming_damage(folder := download(LABSE)):
        stored = json.loads((folder / "config.json").read_bytes())
        config = SimpleNamespace(**stored | {"num_hidden_layers": layers})
        pieces = labse_pieces(folder)
        backend = Tokenizer(models.WordPiece(pieces, unk_token="[UNK]"))
        backend.normalizer = normalizers.BertNormalizer(lowercase=False)
        backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        ids = {x: pieces[x] for x in ("[UNK]", "[SEP]", "[PAD]", "[CLS]", "[MASK]")}
        backend.post_processor = processors.BertProcessing(
            ("[SEP]", ids["[SEP]"]), ("[CLS]", ids["[CLS]"])
        )
        tokenizer = SimpleNamespace(
            is_fast=True,
            backend_tokenizer=backend,
            unk_token_id=ids["[UNK]"],
            all_special_ids=list(ids.values()),
            model_max_length=config.max_position_embeddings,
        )
        return map_bert(folder / WEIGHTS, config), tokenizer


@contextmanager
def naming_damage(folder: Path) -> Iterator[None]:
    """If reading a model's folder fails, and one of its files is unreadable, name that file."""
    try:
        yield
    except Exception as error:
        for file in sorted([*folder.glob("*.json"), *folder.glob("*.safetensors")]):
            try:
                json.loads(file.read_bytes()) if file.suffix == ".json" else safe_open(file, "pt")
            except Exception as cause:
                raise ValueError(
                    f"{file} is damaged: {cause}. Copy or download it again."
                ) from error
        raise


@contextmanager
def explaining_download(name: str, kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kind as error:
        cause = str(error).partition("\n")[0]
        raise OSError(
            f"Could not get the encoder {name!r}: it is not a folder, it is not in the Hugging "
            "Face cache, and the download failed. It is downloaded once, so check the name and "
            "the connection to huggingface.co, and unset HF_HUB_OFFLINE. For a machine with no "
            "network, save a pipeline elsewhere with nlp.to_disk() and load that, or copy the "
            f"cache and point HF_HOME at it. The cause: {cause}"
        ) from error
