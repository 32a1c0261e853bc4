"""Builds filters and hooks. A class's constructor parameters are its settings."""

from __future__ import annotations

from os import PathLike

from extract.model.errors import ConfigError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from inspect import Parameter
    from typing import Any

    from extract.model.keyword import Options
    from extract.registry.discovery import Catalog
    from extract.registry.plugin import Plugin

_IS_GENERATOR = 0x20  # inspect.CO_GENERATOR
_EVENTS = ["on_start", "on_finish", "blacklist", "blacklist_size", "on_accept", "on_decline"]
_EVENTS += ["before_extract", "after_extract", "on_index", "on_unindex"]
_ATTRIBUTES: dict[str, dict[str, tuple[object, str]]] = {
    "filter": {"uses": (list | tuple | set | frozenset, '["filesize"]')},
    "hook": {
        "extractors": (dict[str, dict[str, object]], '{"thumbnail": {"size": 64}}'),
        "writes_to": (str | PathLike, '"folder"'),
    },
}


def construct(
    catalog: Catalog, role: str, name: str, settings: Options, *, check: bool = True
) -> tuple[Plugin, Any]:
    """Return the plugin and an instance of its class. Any fault is a ConfigError that names it."""
    plugin = catalog.plugins[role].get(name)
    if plugin is None:
        known = ", ".join(sorted(catalog.plugins[role]))
        raise ConfigError(f"there is no {role} {name!r}; the {role}s are {known}")
    try:
        if check:
            settings = _checked(settings, parameters(class_of(plugin)))
        instance = class_of(plugin)(**settings)
        if not plugin.built_in:
            _check_attributes(instance, role)
        return plugin, instance
    except ConfigError as error:
        raise ConfigError(f"{role} {name}: {error}") from error
    except Exception as error:
        raise ConfigError(plugin.describe_failure(error)) from error


def _check_attributes(instance: object, role: str) -> None:
    for name, (kind, example) in _ATTRIBUTES[role].items():
        if hasattr(instance, name) and not _fits(getattr(instance, name), kind):
            raise ConfigError(f"its attribute {name} must be like {example}")
    if role == "hook" and not any(hasattr(instance, n) for n in (*_EVENTS, *_ATTRIBUTES[role])):
        raise ConfigError(f"it has none of the methods {', '.join(_EVENTS)}")


def class_of(plugin: Plugin) -> type:
    name = plugin.role.capitalize()
    found = getattr(plugin.module, name, None)
    if not isinstance(found, type):
        raise ConfigError(f"{plugin.path} defines no class {name}")
    if plugin.role == "filter" and not hasattr(found, "process"):
        raise ConfigError(f"{plugin.path}: class Filter has no process(record, forward)")
    if hasattr(found, "process") and found.process.__code__.co_flags & _IS_GENERATOR:
        raise ConfigError(f"{plugin.path}: process must call forward(record), not yield")
    return found


def parameters(kind: type) -> dict[str, Parameter]:
    import inspect

    try:
        return dict(inspect.signature(kind, eval_str=True).parameters)
    except NameError:  # an annotation names something imported only for type checking
        return dict(inspect.signature(kind).parameters)


def _checked(settings: Options, known: dict[str, Parameter]) -> Options:
    from inspect import formatannotation

    named = {n: p for n, p in known.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)}
    if settings.keys() == {"value"} and named and "value" not in named:
        settings = {next(iter(named)): settings["value"]}  # from `-l 'name(text)'`
    for name, value in settings.items():
        if name not in named:
            if len(named) == len(known):
                listed = f"its settings are {', '.join(named)}" if named else "it has none"
                raise ConfigError(f"unknown setting {name!r}; {listed}")
        elif not _fits(value, _expected(named[name])):
            expected = formatannotation(_expected(named[name]))
            raise ConfigError(f"the setting {name!r} must be {expected}, not {value!r}")
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in settings:
            raise ConfigError(f"the setting {name!r} is required")
    return settings


def _expected(parameter: Parameter) -> object:
    if parameter.annotation is not parameter.empty:
        return parameter.annotation
    return type(parameter.default) if isinstance(parameter.default, (str, int, float)) else object


def _fits(value: Any, annotation: Any) -> bool:
    """Check the types that TOML can express. An annotation beyond those accepts anything."""
    import types
    import typing

    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return any(_fits(value, choice) for choice in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (int, float):
        return isinstance(value, (int, origin)) and not isinstance(value, bool)
    if origin is typing.Any or not isinstance(origin, type):
        return True
    if not isinstance(value, origin) or (arguments and isinstance(value, str)):
        return False
    items: Any = value.values() if isinstance(value, dict) else value
    return not arguments or all(_fits(item, arguments[-1]) for item in items)
