"""Write trained weights as a preset file."""

from pathlib import Path

from safetensors.torch import load_file

from spacy_wordalign.presets import NAMES, preset_path, read_blueprint, write_preset
from spacy_wordalign.training.command import run

from .recipes import Recipe, build, screened


def main(
    config: Path,
    weights: Path,
    output: Path,
    screen: str = "",
    doubt: float = 0.1,
    screen_weight: float = 0.5,
) -> None:
    """Each logit becomes scale * logit + shift, by the config's [calibration].

    That section's other keys replace the settings that the model trained with. --screen joins the
    paper's BinaryAlign with a OnePass preset. A shipped preset, given by name, is referred to,
    and a preset file is copied in.
    """
    recipe, state = Recipe.read(config), load_file(weights)
    changes = dict(recipe.calibration)
    scale, shift = changes.pop("scale", 1.0), changes.pop("shift", 0.0)
    blueprint = recipe.blueprint.overridden(changes)
    for name in [name for name in state if "logit." in name]:
        # A vector marker's logit is added to the head's, which has the shift already.
        shifted = name.endswith("bias") and name != "marker.logit.bias"
        state[name] = scale * state[name].float() + shift * shifted
    if screen:
        path = preset_path(screen)
        settings = {"doubt": doubt, "screen_weight": screen_weight}
        blueprint = screened(blueprint, read_blueprint(path), **settings)
        state |= {f"screen.{name}": x for name, x in load_file(path).items()}
    model = build(blueprint)
    if state.keys() != model.preset_state().keys():
        raise ValueError(f"{weights} was not trained with the settings of {config}.")
    model.load_state_dict(state, strict=False)
    write_preset(model, blueprint, output, {"screen.": screen} if screen in NAMES else None)
    print(f"{output}: {output.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    run(main)
