"""A program written against a release's names, parameters and flags still runs."""

import inspect
import json
import pkgutil
from pathlib import Path

import pytest
import spacy
import srsly
import typer

from spacy_wordalign.cli import app
from spacy_wordalign.presets import preset_path

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def released(release):
    return json.loads((release / "interface.json").read_text())


def assert_takes(function, parameters, name):
    """It takes every released call: by keyword, by position, and with the required ones alone."""
    signature = inspect.signature(function)
    listed = [x.split() for x in parameters if "VAR_" not in x]
    required = {key: key for key, _, need in listed if need == "required"}
    positional = [key for key, kind, _ in listed if kind != "KEYWORD_ONLY"]
    keywords = {key: key for key, kind, _ in listed if kind == "KEYWORD_ONLY"}
    try:
        signature.bind(**required)
        by_position = signature.bind(*positional, **keywords).arguments
        assert by_position == signature.bind(**{key: key for key, *_ in listed}).arguments, name
    except TypeError as error:
        pytest.fail(f"{name}: {error}")


def test_python_names(released):
    for name, parameters in released["names"].items():
        value = pkgutil.resolve_name(name)
        if parameters is not None:
            assert_takes(value, parameters, name)


def test_registered_names(released):
    for name, parameters in released["registered"].items():
        assert_takes(spacy.registry.get(*name.split()), parameters, name)


def test_settings_presets_and_configs(released):
    settings = spacy.blank("xx").get_factory_meta("word_aligner").default_config
    assert set(released["settings"]) <= set(settings)
    files = [*map(preset_path, released["presets"])]
    files += [ROOT / "configs" / name for name in released["configs"]]
    assert [file for file in files if not file.is_file()] == []


def test_project_commands_and_variables(released):
    project = srsly.read_yaml(ROOT / "project.yml")
    runs = {*project["workflows"], *(command["name"] for command in project["commands"])}
    assert set(released["project_runs"]) <= runs
    assert set(released["project_vars"]) <= set(project["vars"])


def test_commands_and_flags(released):
    commands = typer.main.get_command(app).commands
    for name, expected in released["commands"].items():
        options = [x for x in commands[name].params if x.param_type_name == "option"]
        arguments = [x for x in commands[name].params if x.param_type_name == "argument"]
        flags = {
            flag: "switch" if x.is_flag else "value"
            for x in options
            for flag in x.opts + x.secondary_opts
        }
        assert expected["flags"].items() - flags.items() == set(), name
        assert all(x.opts[0] in expected["flags"] for x in options if x.required), name
        assert len(arguments) >= expected["arguments"] or arguments[-1].nargs == -1, name
