"""Getting an encoder's weights and tokenizer from the Hugging Face hub or a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    BertTokenizer,
    PreTrainedTokenizerFast,
)
from transformers.utils import cached_file, logging

from . import pinned
from .bert import Bert, is_plain_bert, map_bert
from .pinned import explaining_download, naming_damage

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
    if pinned.is_pinned(name, revision):
        return _load_pinned(name, layers)
    with suppress(Exception):  # which error a missing file causes depends on the model's class
        return _load(name, layers, {"revision": revision, "local_files_only": True})
    with explaining_download(name, OSError):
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


def _load_pinned(name: str, layers: int | None) -> tuple[Any, Any]:
    with naming_damage(folder := pinned.download(name)):
        if name == pinned.LABSE:
            pieces = pinned.labse_pieces(folder)
            tokenizer = BertTokenizer(pieces, do_lower_case=False, model_max_length=512)
        else:
            tokenizer = read_tokenizer(folder)
        return _load(str(folder), layers, {}, tokenizer)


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
    try:
        path = cached_file(name, pinned.WEIGHTS, **where)
    except OSError:
        return None
    return None if path is None else map_bert(Path(path), config)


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
