"""Getting an encoder's weights and tokenizer from the Hugging Face hub or a folder."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.utils import logging

from .model import Encoder

_PROBE = ["Fingerprint", "naïve", "слово", "言葉", "1,234"]


def load_pretrained(name: str, layers: int | None) -> tuple[Any, Any]:
    """The first `layers` layers of a model in float32, and its tokenizer.

    A complete copy in the cache is used without asking the hub.
    """
    try:
        return _load(name, layers, local_files_only=True)
    except OSError:
        pass
    try:
        return _load(name, layers, local_files_only=False)
    except OSError as error:
        if Path(name).exists():
            raise OSError(f"The folder {name} holds no usable encoder: {error}") from error
        raise OSError(
            f"Could not get the encoder {name!r}: it is not a folder, it is not in the Hugging "
            "Face cache, and the download failed. It is downloaded once, so check the name and "
            "the connection to huggingface.co, and unset HF_HUB_OFFLINE. For a machine with no "
            "network, save a pipeline elsewhere with nlp.to_disk() and load that, or copy the "
            f"cache and point HF_HOME at it. The cause: {str(error).splitlines()[0]}"
        ) from error


def empty_transformer(config: Any) -> Any:
    """A model of the right shape whose weights are still to be loaded."""
    with no_init_weights():
        return AutoModel.from_config(config, dtype=torch.float32)


def fingerprint(encoder: Encoder, layers: int) -> str:
    """A digest of the tokenizer and of a sample of each frozen weight up to layer `layers`."""
    digest = hashlib.sha256(repr(encoder.tokenizer.encode(_PROBE).ids).encode())
    for module in (encoder.transformer.get_input_embeddings(), *encoder.stack()[:layers]):
        for _, weight in sorted(module.named_parameters()):
            if not weight.requires_grad:
                values = weight.detach().flatten()
                sample = torch.cat([values[:256], values[-256:]]).cpu().numpy()
                digest.update(repr(tuple(weight.shape)).encode() + sample.tobytes())
    return digest.hexdigest()


def _load(name: str, layers: int | None, *, local_files_only: bool) -> tuple[Any, Any]:
    config = AutoConfig.from_pretrained(name, local_files_only=local_files_only)
    if layers is not None:
        if not 1 <= layers <= config.num_hidden_layers:
            raise ValueError(f"`layers` is {layers}, but {name} has {config.num_hidden_layers}.")
        config.num_hidden_layers = layers
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[:layers]
    with _quiet(progress=not local_files_only):
        # The tokenizer goes first, so that cached weights imply a cached tokenizer.
        tokenizer = AutoTokenizer.from_pretrained(name, local_files_only=local_files_only)
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise OSError(f"{name} has no tokenizer files.")
        transformer, report = AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            local_files_only=local_files_only,
            output_loading_info=True,
        )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"The encoder {name} lacks {len(missing)} weights, such as {missing[0]}.")
    return transformer, tokenizer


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
