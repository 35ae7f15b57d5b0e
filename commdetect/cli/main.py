"""The process around a command: signals and the exit."""

from commdetect.cli.app import app


def main() -> None:
    app(prog_name="commdetect")
