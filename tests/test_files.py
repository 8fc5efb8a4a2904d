"""Files land whole and together, or not at all."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from consensa._files import atomic_write, together

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")


def write(path, content=b"new"):
    with atomic_write(path) as file:
        file.write(content)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_files_land_at_the_end_with_their_modes(scratch):
    Path("a").write_text("old")
    os.chmod("a", 0o600)
    with together():
        write("a")
        write("b")
        assert Path("a").read_text() == "old"
    assert contents(scratch) == {"a": "new", "b": "new"}
    assert os.name != "posix" or os.stat("a").st_mode & 0o777 == 0o600


def test_a_failed_rename_undoes_the_earlier_ones(scratch):
    Path("a").write_text("old")
    with pytest.raises(OSError), together():
        for name in "abc":
            write(name)
        os.mkdir("c")
    assert contents(scratch) == {"a": "old"}


def test_a_read_only_file_is_kept(scratch):
    Path("a").write_text("old")
    os.chmod("a", 0o444)
    with pytest.raises(PermissionError):
        write("a")
    assert contents(scratch) == {"a": "old"}


def in_a_process(path, then="", **streams):
    code = f"""if True:
        import signal
        from consensa._files import atomic_write
        with atomic_write({path!r}) as file:
            file.write(b"new")
            {then}"""
    return subprocess.run([sys.executable, "-c", code], **streams).returncode


@posix
def test_standard_output_is_appended_to(scratch):
    Path("log").write_text("old")
    with open("log", "ab") as log:
        assert in_a_process("/dev/stdout", stdout=log) == 0
    assert contents(scratch) == {"log": "oldnew"}


@posix
def test_a_terminated_process_leaves_no_draft(scratch):
    Path("a").write_text("old")
    assert in_a_process("a", "signal.raise_signal(signal.SIGTERM)") == -signal.SIGTERM
    assert contents(scratch) == {"a": "old"}
