"""Join the paper's BinaryAlign with a screen, as one `BinaryAlign.v2` preset."""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file

from spacy_wordalign.layers.storage import load_model
from spacy_wordalign.presets import preset_path, read_blueprint, write_preset
from spacy_wordalign.presets.loading import build
from spacy_wordalign.training.command import run

from .calibrate import rescale


def main(
    pipeline: Path,
    screen: Path,
    output: Path,
    doubt: float = 0.2,
    screen_weight: float = 0.6,
    shift: float = 0.0,
) -> None:
    """OUTPUT holds the marked model of PIPELINE, and refers to the preset file SCREEN beside it.

    PIPELINE may also be a screened preset, whose marked model then gets a new screen.
    --shift is added to the marked model's logits, and a preset's already include its own shift.
    The defaults of --doubt and --screen-weight were chosen on the dev sets.
    """
    if screen.resolve().parent != output.resolve().parent:
        raise ValueError(f"{screen} and {output} must be in one folder.")
    if pipeline.is_dir():
        marked, blueprint = load_model(pipeline / "word_aligner" / "model", {})
        weights = marked.preset_state()
    else:  # Its old screen may be gone, so it is not loaded as a model.
        file = preset_path(str(pipeline))
        weights, blueprint = load_file(file), read_blueprint(file)
    lower = read_blueprint(screen)
    layers = {key: getattr(lower.encoder, key) for key in ("layers", "rank", "tuned_layers")}
    settings = {"doubt": doubt, "screen_weight": screen_weight, "screen": layers | lower.settings}
    # Fine-tuning marks two words a pair, each in its own pass.
    settings["marked_words"] = 2
    blueprint = replace(blueprint, architecture="binaryalign-screened", settings=settings)
    model = build(blueprint)
    screening = {f"screen.{name}": x for name, x in load_file(screen).items()}
    model.load_state_dict(weights | screening, strict=False)
    rescale(model.get_submodule("marker.logit.1"), 1, shift)
    write_preset(model, blueprint, output, {"screen.": screen.name})
    print(f"{output}: {output.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    run(main)
