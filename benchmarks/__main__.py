import argparse
import pkgutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.graphs import Corpus, generate
from benchmarks.harness import problems

names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Time commdetect beside its peers.")
parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; by default, all")
parser.add_argument("--graphs", type=Path, help="a folder of edge lists; by default, graphs are generated")
parser.add_argument("--only", help="run on just these graphs, as names separated by commas")
arguments = parser.parse_args()
if unknown := set(arguments.suites) - set(names):
    parser.error(f"no such suite: {', '.join(unknown)}")

with tempfile.TemporaryDirectory() as scratch:
    corpus = Corpus(arguments.graphs or generate(Path(scratch)), arguments.only and arguments.only.split(","))
    for name in arguments.suites or names:
        import_module(f"benchmarks.suites.{name}").run(corpus)

for problem in problems.skipped + problems.disagreements:
    print(problem)
sys.exit(1 if problems.disagreements else 0)
