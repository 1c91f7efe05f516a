"""Getting an encoder's weights and tokenizer from the Hugging Face hub or a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    BertTokenizer,
    PreTrainedTokenizerFast,
)
from transformers.utils import cached_file, logging

from .bert import Bert, is_plain_bert

_LABSE, _LABSE_PIECES = "sentence-transformers/LaBSE", 501_153
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    _LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
"""The commits that the presets were trained on, which are used where no revision is given."""

_WEIGHTS = "model.safetensors"
_TOKENIZER_SETTINGS = (
    *(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask")),
    "extra_special_tokens",
    "model_max_length",
)


def load_pretrained(name: str, layers: int | None, revision: str | None = None) -> tuple[Any, Any]:
    """The first `layers` layers of a model in float32, and its tokenizer.

    A complete copy in the cache is used without asking the hub, and a partial one is completed.
    """
    if Path(name).is_dir():
        with naming_damage(Path(name)):
            return _load(name, layers, {})
    if name in REVISIONS and revision in (None, REVISIONS[name]):
        return _load_pinned(name, layers)
    with suppress(Exception):  # which error a missing file causes depends on the model's class
        return _load(name, layers, {"revision": revision, "local_files_only": True})
    with _explaining_download(name, OSError):
        return _load(name, layers, {"revision": revision, "local_files_only": False})


def read_tokenizer(folder: Path) -> Any:
    """The tokenizer of a pinned encoder or of a saved model, in half of AutoTokenizer's time.

    It is not for other folders, where tokenizer_config.json may overrule tokenizer.json.
    """
    stored = json.loads((folder / "tokenizer_config.json").read_text("utf-8"))
    if "unk_token" not in stored:  # the special tokens are then those of the model's own class
        return AutoTokenizer.from_pretrained(folder)
    settings = {key: stored[key] for key in _TOKENIZER_SETTINGS if stored.get(key)}
    for key, value in settings.items():
        if key.endswith("_token") and isinstance(value, dict):
            settings[key] = value["content"]
    file = (folder / "tokenizer.json").resolve(strict=True)
    return PreTrainedTokenizerFast(tokenizer_file=str(file), **settings)


def empty_transformer(config: Any) -> Any:
    """A model of the right shape whose weights are still to be loaded."""
    if is_plain_bert(config):
        return Bert(config)
    from transformers.initialization import no_init_weights

    with no_init_weights():
        return AutoModel.from_config(config, dtype=torch.float32)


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


def _load_pinned(name: str, layers: int | None) -> tuple[Any, Any]:
    """Each file is asked for by its commit, which needs no network if the cache has it."""
    pieces = "vocab.txt" if name == _LABSE else "tokenizer.json"
    with _explaining_download(name, Exception):  # the hub's client has errors of its own
        for file in ("config.json", "tokenizer_config.json", pieces, _WEIGHTS):
            folder = Path(hf_hub_download(name, file, revision=REVISIONS[name])).parent
    with naming_damage(folder):
        tokenizer = _read_labse(folder / pieces) if name == _LABSE else read_tokenizer(folder)
        return _load(str(folder), layers, {}, tokenizer)


def _read_labse(file: Path) -> Any:
    """The same tokenizer as in LaBSE's tokenizer.json, which takes half as long again to read."""
    # The library's own reader would trim the pieces that end in a no-break space.
    pieces = file.read_bytes().decode("utf-8", "replace").split("\n")[:-1]
    if len(pieces) != _LABSE_PIECES:
        raise ValueError(f"{file} is damaged. Delete it, and it will be downloaded again.")
    vocab = dict(zip(pieces, range(_LABSE_PIECES), strict=True))
    return BertTokenizer(vocab, do_lower_case=False, model_max_length=512)


def _load(
    name: str, layers: int | None, where: dict[str, Any], tokenizer: Any = None
) -> tuple[Any, Any]:
    if not where and not Path(name, "config.json").is_file():
        raise OSError(f"The folder {name} holds no usable encoder: it has no config.json.")
    config = AutoConfig.from_pretrained(name, **where)
    if layers is not None:
        if not 0 <= layers <= config.num_hidden_layers:
            raise ValueError(f"`layers` is {layers}, but {name} has {config.num_hidden_layers}.")
        config.num_hidden_layers = layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:layers]
    with _quiet(progress=not where.get("local_files_only", True)):
        # The tokenizer goes first, so that cached weights imply a cached tokenizer.
        if tokenizer is None:
            tokenizer = AutoTokenizer.from_pretrained(name, **where)
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise OSError(f"{name} has no tokenizer files.")
        if is_plain_bert(config) and (mapped := _map_bert(name, config, where)):
            return mapped, tokenizer
        transformer, report = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True, **where
        )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"The encoder {name} lacks {len(missing)} weights, such as {missing[0]}.")
    return transformer, tokenizer


def _map_bert(name: str, config: Any, where: dict[str, Any]) -> Bert | None:
    """Map the weights from their file. None if the checkpoint is laid out in another way."""
    try:
        path = cached_file(name, _WEIGHTS, **where)
    except OSError:
        return None
    if path is None:
        return None
    transformer = Bert(config)
    with safe_open(path, "pt") as file:
        stored = {key.removeprefix("bert.").removeprefix("roberta."): key for key in file.keys()}  # noqa: SIM118
        wanted = transformer.state_dict().keys()
        if not wanted <= stored.keys():
            return None
        weights = {key: file.get_tensor(stored[key]).float() for key in wanted}
    transformer.load_state_dict(weights, assign=True)
    transformer.get_input_embeddings().read_from(path, stored["embeddings.word_embeddings.weight"])
    return transformer.eval()


@contextmanager
def _explaining_download(name: str, kind: type[Exception]) -> Iterator[None]:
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


@contextmanager
def _quiet(*, progress: bool) -> Iterator[None]:
    """Hide the report of unused weights, which the layers left out on purpose would fill."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not progress:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
