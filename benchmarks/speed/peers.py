"""Other neural aligners behind one method, each with the settings that its authors recommend.

Both come from PyPI, as the `benchmark` extra, and both read multilingual BERT at layer 8.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

MBERT = "google-bert/bert-base-multilingual-cased"
LAYER = 8

Pair = tuple[Sequence[str], Sequence[str]]
Links = set[tuple[int, int]]


class SimAlign:
    """SimAlign (Jalili Sabet et al. 2020) with itermax on word pieces, a pair at a time."""

    def __init__(self) -> None:
        from simalign import SentenceAligner

        self._aligner = SentenceAligner(
            model=MBERT, token_type="bpe", matching_methods="i", layer=LAYER
        )

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        return [
            set(self._aligner.get_word_aligns(list(source), list(target))["itermax"])
            for source, target in pairs
        ]

    def operations(self, pairs: Sequence[Pair]) -> int:
        """It runs every layer, although it reads only one."""
        loader = self._aligner.embed_loader
        config = loader.emb_model.config
        return _operations(pairs, loader.tokenizer, config, config.num_hidden_layers)


class AwesomeAlign:
    """awesome-align (Dou and Neubig 2021), not fine-tuned, with its command's defaults.

    Its own downloader predates the Hugging Face hub, so it is handed the files.
    """

    batch_size = 32

    def __init__(self) -> None:
        from awesome_align import modeling
        from awesome_align.configuration_bert import BertConfig
        from awesome_align.tokenization_bert import BertTokenizer
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        vocabulary = hf_hub_download(MBERT, "vocab.txt")
        self._tokenizer = BertTokenizer(vocabulary, do_lower_case=False, max_len=512)
        modeling.PAD_ID = self._tokenizer.pad_token_id
        modeling.CLS_ID = self._tokenizer.cls_token_id
        modeling.SEP_ID = self._tokenizer.sep_token_id
        self._model = modeling.BertForMaskedLM.from_pretrained(
            None,
            config=BertConfig.from_json_file(hf_hub_download(MBERT, "config.json")),
            state_dict=load_file(hf_hub_download(MBERT, "model.safetensors")),
        ).eval()

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        links = []
        for start in range(0, len(pairs), self.batch_size):
            sources, targets = zip(*pairs[start : start + self.batch_size], strict=True)
            source_ids, source_owners = self._encode(sources)
            target_ids, target_owners = self._encode(targets)
            links += self._model.get_aligned_word(
                *(source_ids, target_ids, source_owners, target_owners, "cpu", 0, 0),
                align_layer=LAYER,
                extraction="softmax",
                softmax_threshold=0.001,
                test=True,
            )
        return links

    def operations(self, pairs: Sequence[Pair]) -> int:
        return _operations(pairs, self._tokenizer, self._model.config, LAYER)

    def _encode(self, sentences: Sequence[Sequence[str]]) -> tuple[Any, list[list[int]]]:
        """Padded piece ids, and the word that each piece belongs to."""
        import torch

        tokenizer, rows, owners = self._tokenizer, [], []
        for words in sentences:
            pieces = [tokenizer.tokenize(word) for word in words]
            ids = tokenizer.convert_tokens_to_ids(list(chain(*pieces)))
            framed = tokenizer.prepare_for_model(ids, max_length=tokenizer.max_len)
            rows.append(torch.tensor(framed["input_ids"]))
            owners.append([index for index, word in enumerate(pieces) for _ in word])
        return torch.nn.utils.rnn.pad_sequence(rows, True, tokenizer.pad_token_id), owners


PEERS = {"simalign": SimAlign, "awesome-align": AwesomeAlign}


def _operations(pairs: Sequence[Pair], tokenizer: Any, config: Any, layers: int) -> int:
    """The multiplications and additions in BERT's linear maps, leaving out padding."""
    pieces = sum(2 + len(tokenizer.tokenize(" ".join(words))) for words in chain(*pairs))
    width = config.hidden_size
    return 2 * pieces * layers * width * (4 * width + 2 * config.intermediate_size)
