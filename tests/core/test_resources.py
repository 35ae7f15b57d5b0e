import pytest

from commdetect.core import parallel, resources


@pytest.fixture
def limits(tmp_path, monkeypatch):
    """Make a 64-core host's cgroup files, and give the default threads for a small job and for one of 100 MB each."""

    def forget():
        resources.usable_memory.cache_clear()
        resources._cpu_quota.cache_clear()

    def under(membership, files):
        for name, text in {"membership": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        forget()
        return parallel.thread_count(None), parallel.threads_that_fit(None, 10**8)

    monkeypatch.setattr(resources, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(resources, "_HIERARCHIES", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    monkeypatch.setattr("os.sysconf", lambda name: 2**20)
    yield under
    forget()


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, (64, 64)),
        ("0::/", {"cpu.max": "350000 100000", "memory.max": 4 * 10**8}, (4, 2)),
        ("0::/job/step", {"job/cpu.max": "800000 100000", "job/step/cpu.max": "max 100000"}, (8, 8)),
        ("0::/job/step", {"job/memory.max": 10**9, "job/step/memory.max": 10**10}, (64, 5)),
        ("0::/", {"cpu.max": "1000 100000", "memory.max": 1000}, (1, 1)),
        (
            "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1",
            {
                "cpu/cpu.cfs_quota_us": 300000,
                "cpu/cpu.cfs_period_us": 100000,
                "memory/memory.limit_in_bytes": 4 * 10**8,
            },
            (3, 2),
        ),
        ("5:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, (64, 64)),
    ],
)
def test_threads_follow_the_tightest_limit(limits, membership, files, expected):
    assert limits(membership, files) == expected
