"""Where Linux keeps the limits of this process."""

from pathlib import Path

_OWN, _ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def cgroup_folders(controller: str) -> list[Path]:
    """Its own group's, and each above, which limit it too. In version 2 no controller is named."""
    try:
        entries = [line.split(":", 2) for line in _OWN.read_text().splitlines()]
    except OSError:
        return []
    paths = [Path(path.lstrip("/")) for _, names, path in entries if controller in names.split(",")]
    return [_ROOT / controller / group for own in paths for group in (own, *own.parents)]
