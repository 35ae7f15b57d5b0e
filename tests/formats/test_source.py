import bz2
import gzip
import io
import lzma
import os
import random

import pytest

from commdetect import InputError, read_network
from commdetect.formats.read import source

TEXT = "from,to\r\nHélène,Müller\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_encodings_and_compression(drawn, encoding, compress):
    assert drawn(compress(TEXT.encode(encoding))) == "Hélène~Müller"


def test_utf_8_is_never_taken_for_anything_else(read):
    rng = random.Random(0)
    for _ in range(100):
        name = "".join(rng.choices("é§±€¶Ã©µþÿ√表", k=rng.randint(1, 6)))
        assert name in read(f"{name} x\n").nodes


def test_a_named_encoding(drawn):
    assert drawn("Łódź Kraków".encode("cp1250"), encoding="cp1250") == "Kraków~Łódź"
    assert drawn("a b".encode("utf-16-le"), encoding="utf-16-le") == "a~b"


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"a b\n"))))
    assert read_network("-").edge_count == 1


def test_the_extension_is_the_one_before_the_compression(drawn):
    assert drawn(gzip.compress(b"a pp b\n"), "G.SIF.GZ") == drawn("a pp b\n", "unpacked.sif.gz") == "a~b"


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        *((compress(b"a b\n" * 99)[:-9], {}, "cut short") for compress in (gzip.compress, bz2.compress, lzma.compress)),
        ("a b\n".encode("utf-16-le"), {}, "--encoding utf-16-le"),
        (b"a b\n\x81\xff c\n", {}, "g.txt:2: is not text"),
        (b"a b\n\xe9 c\n", {"encoding": "utf-8"}, "g.txt:2: is not text in utf-8"),
        (b"\x81\x02\0\0\x9d\0\0", {}, "binary or damaged"),
        (b"PK\x03\x04 and no more", {}, "not a sound .xlsx"),
    ],
)
def test_bad_bytes(read, data, options, message):
    with pytest.raises(InputError, match=message):
        read(data, **options)


def test_what_cannot_be_opened(tmp_path):
    for path in (tmp_path / "absent.tsv", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_network(path)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_long_pipe(monkeypatch, compress):
    monkeypatch.setattr(source, "LONGEST_LINE", 100)
    monkeypatch.setattr(source, "_HELD_IN_MEMORY", 200)
    reading, writing = os.pipe()
    os.write(writing, compress("".join(f"{node} {node + 1}\n" for node in range(300)).encode()))
    os.close(writing)
    with os.fdopen(reading) as pipe:
        monkeypatch.setattr("sys.stdin", pipe)
        assert read_network("-").edge_count == 300


@pytest.mark.parametrize("held", [150, 2000])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_the_limits(read, monkeypatch, compress, held):
    monkeypatch.setattr(source, "_HELD_IN_MEMORY", held)
    monkeypatch.setattr(source, "LONGEST_LINE", 100)
    monkeypatch.setattr(source, "LARGEST_INPUT", 1000)
    assert read(compress(b"a b\n" * 30 + b"x" * 98 + b" y\n")).node_count == 4
    with pytest.raises(InputError, match=r"g\.txt:31: the line is longer"):
        read(compress(b"a b\n" * 30 + b"x" * 99 + b" y\n"))
    with pytest.raises(InputError, match="4 GiB"):
        read(compress(b"a b\n" * 251))
    one_line = b'<graphml><graph><node id="' + b"x" * 300 + b'"/></graph></graphml>'
    assert read(compress(one_line)).node_count == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("*Vertices 100000001\n", "g.net"),
        ("100000001 0\n", "g.graph"),
        ("%%MatrixMarket matrix coordinate pattern general\n100000001 100000001 0\n", "g.mtx"),
    ],
)
def test_too_many_declared_nodes(read, text, name):
    with pytest.raises(InputError, match="limit is 100,000,000"):
        read(text, name)
