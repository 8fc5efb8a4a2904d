"""How much more memory this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ._cgroups import cgroup_folders

_PROC = Path("/proc")
# By controller, for versions 2 and 1: the limit, the use, and the key of the file cache in that.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current", "{}_file"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_{}_file"),
}


def available_memory() -> float:
    """The least that the machine, `ulimit` and the cgroups leave, in bytes."""
    return max(0, min([*_of_machine(), *_of_ulimit(), *_of_cgroups()], default=math.inf))


def _fields(path: Path) -> dict[str, int]:
    try:
        lines = [line.replace(":", " ").split() for line in path.read_text().splitlines()]
    except (OSError, ValueError):
        return {}
    return {line[0]: int(line[1]) for line in lines if line[1:] and line[1].isdecimal()}


def _of_machine() -> Iterator[int]:
    with suppress(AttributeError, ValueError):
        yield os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(KeyError):
        yield 1024 * _fields(_PROC / "meminfo")["MemAvailable"]


def _of_ulimit() -> Iterator[int]:
    if sys.platform != "win32":
        import resource

        for kind, use in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield limit - 1024 * _fields(_PROC / "self/status").get(use, 0)


def _of_cgroups() -> Iterator[int]:
    for controller, (limit, use, cache) in _CGROUP_FILES.items():
        for folder in cgroup_folders(controller):
            with suppress(OSError, ValueError):
                left = int((folder / limit).read_text()) - int((folder / use).read_text())
                stat = _fields(folder / "memory.stat")
                yield left + sum(stat.get(cache.format(x), 0) for x in ("active", "inactive"))
