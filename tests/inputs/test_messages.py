import logging

import pytest

from commdetect import InputError, read_network
from commdetect.core.errors import UsageError, naming_flags


@pytest.mark.parametrize(
    ("written", "in_python"),
    [
        ("--trials must be at least 1", "trials= must be at least 1"),
        ("give --min-weight, or --no-header.", "give min_weight=, or header=False."),
        (
            "the graph's rows need --input-format matrix (--size 4)",
            "the graph's rows need input_format='matrix' (size=4)",
        ),
        ("--columns 2,3 or --min w=0.25, --weight --min", "columns='2,3' or min='w=0.25', weight= min="),
        (
            "'--top' and \"it's --x\" in a--b, --a.csv: --comment ''",
            "'--top' and \"it's --x\" in a--b, --a.csv: comment=''",
        ),
    ],
)
def test_python_names_keywords_and_commands_name_flags(written, in_python):
    assert str(UsageError(written)) == in_python
    assert str(InputError(written, "my --file", 3)) == f"my --file:3: {in_python}"
    with naming_flags():
        assert str(UsageError(written)) == written


def test_notes_name_keywords_too(tmp_path, caplog):
    caplog.set_level(logging.INFO, "commdetect")
    (tmp_path / "g.txt").write_text("a b 2\nb c 3\n")
    read_network(tmp_path / "g.txt")
    assert "(weight= uses strengths, and length= distances)" in caplog.text
