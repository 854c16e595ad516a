"""rulegate has Python run this before an engine's own code, so that what the engine loads is the same on every run."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import random
import sys
import sysconfig
from collections.abc import Sequence
from types import CodeType, ModuleType
from typing import Any

_HERE = os.path.dirname(os.path.realpath(__file__))
_SEED = int(os.environ.get("RULEGATE_SEED", "1"))
# Both are set when the engine is that of another version: a copy of the work tree, with today's packages.
_WORK_TREE, _COPY = (os.environ.get(name, "") for name in ("RULEGATE_WORK_TREE", "RULEGATE_COPY"))
_LIBRARIES = [os.path.realpath(sysconfig.get_path(name)) for name in ("stdlib", "scripts")]


def _is_inside(folder: str, path: str) -> bool:
    return (path + os.sep).startswith(os.path.join(folder, ""))


def _is_installed(path: str) -> bool:
    is_package = not {"site-packages", "dist-packages", "node_modules", "pyvenv.cfg"}.isdisjoint(path.split(os.sep))
    return is_package or any(_is_inside(folder, path) for folder in (*_LIBRARIES, _HERE))


def _in_copy(path: str) -> str:
    real = os.path.realpath(path)
    is_todays = _is_inside(_WORK_TREE, real) and not _is_inside(_COPY, real) and not _is_installed(real)
    return os.path.join(_COPY, os.path.relpath(real, _WORK_TREE)) if is_todays else path


def _refuse_if_todays(path: str) -> None:
    if _in_copy(path) != path and os.path.isfile(path):
        sys.stderr.write(f"The old engine loads {path} from the work tree, so it would not play as it did.\n")
        sys.stderr.flush()
        os._exit(1)


def _on_event(event: str, args: tuple[Any, ...]) -> None:
    path = args[0] if event == "open" else args[1] if event == "import" else None
    is_log = event == "open" and args[2] & os.O_WRONLY
    if isinstance(path, (str, os.PathLike)) and not is_log:
        _refuse_if_todays(os.fsdecode(path))


class _FromCopy:
    """An editable install may have a finder of its own, which knows nothing of `sys.path`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        others = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if not (spec and spec.has_location and spec.origin and _in_copy(spec.origin) != spec.origin):
            return spec
        old = _in_copy(spec.origin)
        return importlib.util.spec_from_file_location(name, old) if os.path.exists(old) else spec


def _keep_to_copy() -> None:
    for module in list(sys.modules.values()):
        _refuse_if_todays(getattr(module, "__file__", None) or "")
    sys.path[:] = map(_in_copy, sys.path)
    sys.meta_path.insert(0, _FromCopy())
    sys.addaudithook(_on_event)


def _compile_from_source() -> None:
    """A .pyc goes by its source's size and second, so it can outlive an edit."""
    cached = importlib.machinery.SourceFileLoader.get_code

    def get_code(loader: importlib.machinery.SourceFileLoader, fullname: str) -> CodeType | None:
        path = loader.get_filename(fullname)
        if _is_installed(os.path.realpath(path)):
            return cached(loader, fullname)
        return loader.source_to_code(loader.get_data(path), path)

    importlib.machinery.SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]


def _seed_loading() -> None:
    """The client reads the variable, to tell whether loading drew from this seed. One of the game's own is no luck."""
    seed = random.seed

    def own_seed(a: Any = None, version: int = 2) -> None:
        os.environ["RULEGATE_SEEDED_BY"] = "rulegate" if a is None else "game"
        random.seed = own_seed if a is None else seed
        seed(_SEED if a is None else a, version)

    own_seed()


def _run_next() -> None:
    """The project or the system may have a sitecustomize of its own."""
    sys.path[:] = [path for path in sys.path if os.path.realpath(path) != _HERE]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


_seed_loading()
_compile_from_source()
if _COPY:
    _keep_to_copy()
if __name__ == "sitecustomize":
    _run_next()
