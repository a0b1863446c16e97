"""Builds the `trainer` crate, and loads it as the module `library`."""

from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
from types import ModuleType
from typing import TYPE_CHECKING

from . import project


def load() -> ModuleType:
    path = str(project.library())
    loader = ExtensionFileLoader("library", path)
    module = module_from_spec(ModuleSpec(loader.name, loader, origin=path))
    loader.exec_module(module)
    return module


if TYPE_CHECKING:
    from . import library as library
else:
    library = load()
