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
    """Each logit becomes scale * logit + shift, by the config's [calibration], with its `lift`.

    --screen joins the paper's BinaryAlign with a OnePass preset. A shipped preset, given by name,
    is referred to, and a preset file is copied in.
    """
    recipe, state = Recipe.read(config), load_file(weights)
    blueprint = recipe.blueprint
    if "lift" in recipe.calibration:
        blueprint = blueprint.overridden({"lift": recipe.calibration["lift"]})
    for name in [name for name in state if recipe.calibration and "logit." in name]:
        state[name] = state[name].float() * recipe.calibration["scale"]
        state[name] += recipe.calibration["shift"] * name.endswith("bias")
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
