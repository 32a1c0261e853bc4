"""Builders of test files. Each module's `SAMPLES` maps a plugin's name to a function that returns
a list of sound files in its format, on which the contract test and the fuzzer start."""

import importlib
import pkgutil


def all_samples():
    merged = {}
    for module in pkgutil.iter_modules(__path__):
        merged |= getattr(importlib.import_module(f"{__name__}.{module.name}"), "SAMPLES", {})
    return merged
