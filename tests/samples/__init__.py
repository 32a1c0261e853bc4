"""Builders of test files. Each module's `SAMPLES` maps a plugin's name to a function that returns
a list of sound files in its format, on which the contract test and the fuzzer start."""

import importlib
import pkgutil
from functools import partial


def all_samples():
    builders = {}
    for module in pkgutil.iter_modules(__path__):
        listed = getattr(importlib.import_module(f"{__name__}.{module.name}"), "SAMPLES", {})
        for plugin, build in listed.items():
            builders.setdefault(plugin, []).append(build)
    return {plugin: partial(_build_all, each) for plugin, each in builders.items()}


def _build_all(builders):
    return [sample for build in builders for sample in build()]
