import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import commdetect

SCRIPT = """
import logging, numpy
logging.basicConfig(level=logging.INFO)
from commdetect.kernels.graph.components import component_labels
print(component_labels(4, numpy.array([0, 1]), numpy.array([3, 3])))
"""


@pytest.fixture
def start(tmp_path):
    """Start a process on a private copy of the package, with its own cache."""
    shutil.copytree(Path(commdetect.__file__).parent, tmp_path / "commdetect")
    base = os.environ | {"COMMDETECT_CACHE_DIR": str(tmp_path / "cache"), "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return lambda **env: subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=base | env, **pipes)


def compiles(running):
    printed, messages = running.communicate()
    assert printed == "[0 0 1 0]\n", messages
    return "compiling" in messages


def test_first_runs_may_race_and_later_ones_do_not_compile(start):
    assert True in [compiles(running) for running in [start() for _ in range(4)]]
    assert not compiles(start())


@pytest.mark.parametrize("damaged", ["*.nbi", "*.nbc"])
def test_a_cut_off_entry_is_replaced(start, tmp_path, damaged):
    assert compiles(start())
    for path in (tmp_path / "cache").rglob(damaged):
        path.write_bytes(path.read_bytes()[:40])
    assert compiles(start())
    assert not compiles(start())


def test_a_change_to_any_kernel_file_empties_the_cache(start, tmp_path):
    assert compiles(start())
    with (tmp_path / "commdetect/kernels/runtime/bits.py").open("a") as source:
        source.write("# changed\n")
    assert compiles(start())


def test_an_unwritable_home_falls_back_to_a_private_folder_or_to_none(start, tmp_path):
    nowhere = {"COMMDETECT_CACHE_DIR": os.devnull + "/cache"}
    assert compiles(start(**nowhere))
    assert not compiles(start(**nowhere))
    (tmp_path / f"commdetect-{os.getuid()}").chmod(0o777)
    assert compiles(start(**nowhere))
