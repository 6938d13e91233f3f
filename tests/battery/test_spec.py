"""Battery files, as people write and save them."""

import pytest

from gaborlab.battery.schedule import select, stacks
from gaborlab.battery.spec import read_battery
from gaborlab.common.refusal import Refusal

GRID = """# Größe
images = "samples"

[[runs]]
method = "gradient-pursuit"
dims = [8, 16]
cases = [{ contrast = ["logcosh", "u^4/4"] }, { contrast = "gauss", rate = 1, tags = ["shown"] }]
"""
TABLE = '[[runs]]\nmethod = "fastica"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "battery.toml").write_bytes(text.encode(encoding))
        return read_battery(tmp_path / "battery.toml")

    return read


def test_lists_make_a_grid_within_each_case(read):
    jobs = read(GRID)
    assert [(job.method.dims, job.method.contrast, job.method.rate) for job in jobs] == [
        (8, "-log(cosh(u))", 0.3),
        (8, "u^4/4", 0.3),
        (16, "-log(cosh(u))", 0.3),
        (16, "u^4/4", 0.3),
        (8, "exp(-u^2/2)", 1),
        (16, "exp(-u^2/2)", 1),
    ]
    assert jobs[0].name == "gradient-pursuit_contrast=logcosh_dims=8"


def test_a_file_saved_on_windows_reads_the_same(read):
    assert read(GRID.replace("\n", "\r\n"), "utf-8-sig") == read(GRID)


def test_paths_are_relative_to_the_file_with_either_slash(read, tmp_path):
    assert read(TABLE + "images = 'my photos\\trip'")[0].source == str(tmp_path / "my photos/trip")


def test_a_run_listed_twice_is_run_once_with_both_tags(read):
    (job,) = read(f'{TABLE}tags = ["a"]\n{TABLE}tags = ["b"]\nsteps = 500')
    assert job.tags == ("a", "b")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", r"no \[\[runs\]\]"),
        ('[[run]]\nmethod = "fastica"', "Did you mean 'runs'"),
        ("[[runs]]\ndims = 3", "method must be given"),
        (TABLE + TABLE + "dim = 3", "number 2: .*Did you mean 'dims'"),
        (TABLE + "dims = []", "empty"),
        (TABLE + "rate = 0,1", "line 3"),
        (TABLE + 'images = "C:\\Users\\me"', "single quotes"),
        (TABLE + 'images = "photos\\trip"', "single quotes"),
        (TABLE + 'keep = "compat"', "Did you mean 'compact'"),
        (TABLE + 'name = "../out"', "letters, digits"),
        (TABLE + 'name = "{dim}"', "Did you mean 'dims'"),
        (TABLE + 'name = "same"\nseed = [1, 2]', "two different runs"),
        (TABLE + "cases = [1]", "list of tables"),
        (TABLE + "".join(f"{k} = {list(range(1, 999))}\n" for k in ("seed", "steps")), "20,000"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, text, cause):
    with pytest.raises(Refusal, match=rf"battery\.toml.*{cause}"):
        read(text)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_fix(read, encoding):
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        read(GRID, encoding)


def test_shards_partition_the_battery_and_keep_stacks_whole(read):
    jobs = read(GRID)
    shards = [select(jobs, shard=f"{index}/3") for index in (1, 2, 3)]
    assert sorted(job.name for shard in shards for job in shard) == sorted(j.name for j in jobs)
    assert sorted(len(stack) for shard in shards for stack in stacks(shard, True)) == [1, 1, 2, 2]
    assert select(jobs, ["shown"]) == jobs[4:]
    with pytest.raises(Refusal, match="from 1 to N"):
        select(jobs, shard="0/3")
    with pytest.raises(Refusal, match="matches 'ica'"):
        select(jobs, ["ica"])
