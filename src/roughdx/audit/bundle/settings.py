"""Read a bundle's params.yaml, which is untrusted: it may name any path, address or class."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from roughdx.analyses.study import Study
from roughdx.audit.bundle.dictionaries import ROLE, dictionary_copies
from roughdx.audit.bundle.opening import Bundle
from roughdx.audit.changes import is_unchanged
from roughdx.config.params import check_params
from roughdx.errors import RoughdxError
from roughdx.models.catalog import KINDS
from roughdx.models.updating.settings import parent_files
from roughdx.settings import PARAMS, Keys


def _bundled_params(bundle: Bundle) -> dict[str, Any]:
    try:
        params = YAML(typ="safe", pure=True).load(bundle.read(PARAMS))
    except (YAMLError, RecursionError):
        raise RoughdxError(f"{PARAMS} in the bundle is not valid YAML.") from None
    parts = (
        (params.get(key) for key in ("models", "studies")) if isinstance(params, dict) else [None]
    )
    if not all(isinstance(part, dict) for part in parts):
        raise RoughdxError(f"{PARAMS} in the bundle has no models or no studies.")
    return params


def _custom_models(params: dict[str, Any]) -> list[str]:
    models = params["models"].items()
    return [
        name
        for name, settings in models
        if isinstance(settings, dict) and settings.get("kind") == "custom"
    ]


def require_recorded(bundle: Bundle) -> str:
    """Check that the bundle's params.yaml has the settings that its steps recorded.

    Custom models are skipped, because their settings can be checked only where they are installed.
    """
    params = _bundled_params(bundle)
    custom = _custom_models(params)
    params["models"] |= {name: {"kind": "no_skill"} for name in custom}
    checked, skipped = check_params(params), tuple(f"models.{name}." for name in custom)
    # A parent's file is not in the bundle. Its hash is checked with those of the tables.
    skipped += tuple(f"models.{name}.sha256" for name in parent_files(checked.known))
    if checked.enabled().keys() != set(bundle.ledger.studies):
        raise RoughdxError(f"{PARAMS} has other studies than the reports.")
    with dictionary_copies(bundle) as copies:
        keys = {name: _keys(study, copies.get(name)) for name, study in checked.enabled().items()}
    for id, step in bundle.ledger.steps.items():
        now = keys[id.partition("/")[0]]
        for key, then in step["params"].items():
            if not key.startswith(skipped) and not is_unchanged(then, now.get(key), id):
                raise RoughdxError(
                    f"{PARAMS}: {key} is {now.get(key)!r}, but the reports were made with {then!r}."
                )
    return f"{PARAMS} has the settings of all {len(bundle.ledger.steps)} steps"


def _keys(study: Study, dictionary: Path | None) -> Keys:
    """A study's settings by their dotted keys, with the coding of the bundle's own dictionary."""
    named = study.config.data.dictionary
    if named and not dictionary:
        raise RoughdxError(f"{PARAMS} names a dictionary that no step has recorded.")
    data = study.config.data.model_copy(update={"dictionary": dictionary and str(dictionary)})
    unpacked = replace(study, config=study.config.model_copy(update={"data": data}))
    return unpacked.keys | {f"{study.home}.data.dictionary": named}


def rebuilding(
    bundle: Bundle, places: dict[tuple[str, str], Path], allow_custom: bool
) -> tuple[bytes, dict[Path, Path]]:
    """Rewrite the bundle's settings to read only the auditor's files, and say where to link them.

    `places` has a file for each study that is to be rebuilt, and each of its roles.
    """
    params, links = _bundled_params(bundle), {}
    params["studies"] = {study: params["studies"][study] for study, _ in places}
    recorded = {key for step in bundle.ledger.steps.values() for key in step["params"]}
    for study, study_settings in params["studies"].items():
        # A run that did not record this setting is from when levels were hidden by default.
        study_settings.setdefault("show_levels", f"studies.{study}.show_levels" in recorded)
        homes = {"table": (study_settings, "data"), "external": (study_settings, "external")}
        sets = study_settings.get("external") or {}
        if any(isinstance(section, dict) for section in sets.values()):
            study_settings["external"] = sets = dict(sets)  # A YAML anchor may share it.
            del homes["external"]
            homes |= {f"external.{name}": (sets, name) for name in sets}
        for role, (home, key) in homes.items():
            if section := home.get(key):
                home[key] = section = {
                    k: v for k, v in section.items() if k not in ("url", "sha256")
                }
                if section.get("path"):
                    if (study, role) not in places:
                        raise RoughdxError(f"{PARAMS} names a table that no step has recorded.")
                    # Under the recorded name's ending, whatever the auditor's copy is called.
                    link = Path("data", study, role + Path(section["path"]).suffix)
                    links[link], section["path"] = places[study, role], link.as_posix()
        if named := study_settings["data"].get("dictionary"):
            if (study, ROLE) not in places:
                raise RoughdxError(f"{PARAMS} names a dictionary that no step has recorded.")
            link = Path("data", study, ROLE + Path(named).suffix)
            links[link], study_settings["data"]["dictionary"] = places[study, ROLE], link.as_posix()
    for (_, role), place in places.items():
        if role.startswith("parent/") and (name := role.partition("/")[2]) in params["models"]:
            link = Path("data", "parents", f"{len(links)}.onnx")
            links[link], params["models"][name]["parent"] = place, link.as_posix()
    used = {
        key
        for step in bundle.ledger.of(list(params["studies"])).steps.values()
        for key in step["params"]
    }
    for name in _custom_models(params):
        if f"models.{name}.kind" not in used:
            del params["models"][name]
        elif not allow_custom:
            raise _refusal(name, params["models"][name].get("estimator"))
    for study in check_params(params).enabled().values() if not allow_custom else ():
        for model in (
            candidate
            for candidate in study.all_models.values()
            if candidate.kind is KINDS["custom"]
        ):
            raise _refusal(model.name, "a class")
    yaml = YAML(typ="safe")
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(params, text := io.BytesIO())
    return text.getvalue(), links


def _refusal(model: str, estimator: object) -> RoughdxError:
    return RoughdxError(
        f"The custom model {model} would import {estimator!r}, which is code that the bundle's "
        "author chose. If you trust it, install it or put its module in this folder, and add "
        "--allow-custom."
    )
