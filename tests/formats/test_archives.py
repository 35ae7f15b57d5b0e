import gzip
import io
import zipfile

import numpy as np
import pyarrow as pa
import pytest
import scipy.sparse
from pyarrow import parquet

from commdetect import InputError
from commdetect.formats.read import source


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def written(write, *values, **keywords):
    stream = io.BytesIO()
    write(stream, *values, **keywords)
    return stream.getvalue()


def as_parquet(**columns):
    return written(lambda stream: parquet.write_table(pa.table(columns), stream))


@pytest.mark.parametrize(
    "members",
    [
        {"data/": "", "data/g.sif": "a pp b\n", "README.txt": "x y\n", "__MACOSX/data/._g.sif": "\0"},
        {"nodes.csv": "id\na\n", "edges.csv": "# source, target\na,b\n", "gprops.csv": "name,x\n"},
        {"g.txt": "about it\n", "g.gml": 'graph [ edge [ source "a" target "b" ] ]'},
        {"g.tsv.gz": gzip.compress(b"a\tb\n")},
        {"g.parquet": as_parquet(source=["a"], target=["b"])},
    ],
)
def test_a_zip_gives_its_graph(drawn, members):
    assert drawn(zipped(members), "g.zip") == "a~b"


def test_a_zip_of_two_tables_needs_a_choice(read, drawn):
    both = zipped({"one.csv": "a,b\n", "two.csv": "c,d\n"})
    assert drawn(both, "g.zip", part="two.csv") == "c~d"
    with pytest.raises(InputError, match=r"'one\.csv', 'two\.csv'.*--part"):
        read(both, "g.zip")
    with pytest.raises(InputError, match="a zip in a zip"):
        read(zipped({"inner.zip": both}), "g.zip")


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "dia", "bsr"])
def test_npz(drawn, layout):
    matrix = scipy.sparse.csr_array(np.array([[0, 2, 0], [2, 0, 0], [0, 0, 0]])).asformat(layout)
    assert drawn(written(scipy.sparse.save_npz, matrix), "g.npz", weight="weight") == "0~1=2; 2"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"indices": [7]}, "holds no sparse matrix"),
        ({"data": np.array([{}], object)}, "allow_pickle"),
        ({"format": "coo", "row": [0], "col": [1], "shape": [10**9, 10**9]}, "limit is 100,000,000"),
    ],
)
def test_an_npz_is_not_trusted(read, changes, message):
    arrays = {"format": "csr", "shape": [2, 2], "data": [1.0], "indices": [1], "indptr": [0, 1, 1]}
    with pytest.raises(InputError, match=message):
        read(written(np.savez, **arrays | changes), "g.npz")


def test_parquet_keeps_names_and_missing_ends(drawn):
    table = as_parquet(tags=[[1], [], None], source=["#a", "NA", "c"], target=["007", 'x\t"y', None], w=[0.1, 2, 3])
    assert drawn(table, weight="w") == '#a~007=0.1; NA~x\t"y=2; c'


@pytest.mark.parametrize(
    "data",
    [
        zipped({"g.txt": "a b\n" * 30_000}),
        written(scipy.sparse.save_npz, scipy.sparse.csr_array(np.ones((120, 120)))),
        as_parquet(source=["a" * 1000] * 200, target=["b"] * 200),
        as_parquet(source=[1] * 20_000, target=[2] * 20_000),
    ],
    ids=["zip", "npz", "long texts", "many rows"],
)
def test_small_files_that_unpack_past_the_limit(read, monkeypatch, data):
    monkeypatch.setattr(source, "LARGEST_INPUT", 100_000)
    assert len(data) < 10_000
    with pytest.raises(InputError, match="4 GiB"):
        read(data)
