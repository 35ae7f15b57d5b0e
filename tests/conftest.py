import csv
import io

import pytest
from typer.testing import CliRunner

from commdetect.cli.app import app


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in an empty folder: `cli("metrics", "-", stdin="a b")`. The result's `rows` is its parsed CSV."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        result.rows = list(csv.DictReader(io.StringIO(result.stdout)))
        return result

    return run
