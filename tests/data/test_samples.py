"""Samples as people hold and save them give the numbers that a clean array does."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from gaborlab.common.refusal import Refusal
from gaborlab.data.patches import sample_patches
from gaborlab.data.samples import as_samples, read_samples

VALUES = np.array([[1.5, -2, 0.003], [4.25, 5, -6.5], [-7, 8.125, 9], [0, 1.5, 2]])
FRAME = pd.DataFrame(VALUES, columns=["a", "größe, µm", "c"])
DATED = FRAME.set_axis(pd.date_range("2024-01-30", periods=4, name="when"))
TEXTS = {
    "bare": FRAME.to_csv(index=False, header=False),
    "headed": FRAME.to_csv(index=False),
    "indexed": FRAME.to_csv(),
    "numbered": pd.DataFrame(VALUES).to_csv(),
    "numbered columns": pd.DataFrame(VALUES).to_csv(index=False),
    "numbered beside a name": pd.DataFrame(VALUES).assign(kind=list("wxyz")).to_csv(),
    "quoted after spaces": "".join(f'{a}, {b}, {c}, "x y"\n' for a, b, c in VALUES),
    "dated": DATED.to_csv(),
    "dated with points": DATED.to_csv(date_format="%d.%m.%Y"),
    "timed": FRAME.set_axis(pd.Index([0, 0.1, 0.2, 0.3], name="Time (s)")).to_csv(),
    "labelled": FRAME.assign(kind=list("wxyz")).to_csv(index=False),
    "row names of R": FRAME.to_csv(sep=" ", index_label=False),
    "tabs": FRAME.to_csv(sep="\t", index=False),
    "continental": FRAME.to_csv(sep=";", decimal=",", index=False, float_format="%.4f"),
    "quoted commas": FRAME.to_csv(decimal=",", index=False, float_format="%.4f"),
    "aligned": FRAME.to_string(index=False, header=False),
    "titled": "Session 3, 2024\n\n" + FRAME.to_csv(index=False) + ",,\n\n",
    "hinted": "sep=;\n" + FRAME.to_csv(sep=";", index=False),
    "hinted and bare": "sep=,\n" + FRAME.to_csv(index=False, header=False),
    "padded title": "Report,,,\n" + DATED.to_csv(),
    "units": "time,a,b,c\ns,-,mV,mV\n" + FRAME.to_csv(header=False),
    "wavelengths": "time,400,410,420\n" + FRAME.to_csv(header=False),
    "true minus": FRAME.to_csv(index=False, header=False).replace("-", "−"),
    "savetxt": "# t a b c\n" + FRAME.to_csv(sep=" ", header=False),
    "commented": "# a b c\n" + FRAME.to_csv(sep=" ", index=False, header=False),
    "trailing commas": FRAME.to_csv(index=False, lineterminator=",\r\n"),
}


@pytest.mark.parametrize("form", TEXTS)
def test_tables(tmp_path, form):
    (tmp_path / "a.csv").write_bytes(TEXTS[form].encode())
    np.testing.assert_array_equal(read_samples(tmp_path / "a.csv"), VALUES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["bare", "headed"])
def test_encodings(tmp_path, form, encoding):
    (tmp_path / "a.txt").write_bytes(TEXTS[form].encode(encoding))
    np.testing.assert_array_equal(read_samples(tmp_path / "a.txt"), VALUES)


def test_a_slip_far_down_a_long_table_is_found_by_its_line(tmp_path):
    lines = ["Notes", "", *pd.concat([DATED] * 500).to_csv().splitlines()]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    np.testing.assert_array_equal(read_samples(tmp_path / "a.csv"), np.tile(VALUES, (500, 1)))
    for slip, cause in [
        ("x,1,nan,3", "on line 1801, a missing"),
        ("x,1,2,3,4", "line 1801 should"),
    ]:
        (tmp_path / "a.csv").write_text("\n".join([*lines[:1800], slip, *lines[1800:]]))
        with pytest.raises(Refusal, match=cause):
            read_samples(tmp_path / "a.csv")


def test_columns_that_are_left_out_are_named(tmp_path, capsys):
    (tmp_path / "a.csv").write_bytes(TEXTS["timed"].encode())
    read_samples(tmp_path / "a.csv")
    assert "left out the labels in column 1 (Time (s))" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n3,\n5,6", r"column 2 \(b\) has '' on line 3, a missing"),
        ("NA,2\n3,4\n5,6", "column 1 has 'NA' on line 1, a missing"),
        ("1,2\n3,4\n5,6\n7,oops", "'oops' on line 4, which is not a plain number"),
        ("a,b\n1,2%\n3,4%", "'2%' on line 2, which is not a plain number"),
        ("1;1,234\n3;2,500", "'1,234' on line 1, whose comma could mark decimals or thousands"),
        ("volts\n1,5\n2,25\n3,5", "ambiguous: 2,25 could be one number or two"),
        ("1,2\n3\n5,6\n7,8", "line 2 should have 2 cells, and has 1"),
        ("x,1,2\ny,3,4\nTotal,4,6", "line 3 sums up the others"),
        ("just,some\nwords,here", "holds no numbers"),
        ("a,b\nca. 1,2\n3,4\n5,6", "'ca. 1' on line 2"),
        ("PK\3\4\0\0\0 1", "is not text"),
        ("", "is empty"),
    ],
)
def test_bad_tables(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(Refusal, match=rf"a\.csv.*{cause}"):
        read_samples(tmp_path / "a.csv")


def test_array_files(tmp_path):
    np.save(tmp_path / "a.npy", VALUES)
    np.savez(tmp_path / "a.npz", samples=VALUES, labels=np.arange(4))
    savemat(tmp_path / "a.mat", {"X": VALUES, "rate": 100, "note": "text"})
    for name in ("a.npy", "a.npz", "a.mat"):
        np.testing.assert_array_equal(read_samples(tmp_path / name), VALUES)
    np.savez(tmp_path / "a.npz", x=VALUES, y=VALUES)
    with pytest.raises(Refusal, match=r"holds 2 arrays \(x, y\)"):
        read_samples(tmp_path / "a.npz")


@pytest.mark.parametrize("arrange", [np.asarray, np.transpose])
def test_patches_may_be_rows_or_columns(tmp_path, samples, arrange):
    patches = sample_patches(samples, 900, 8)
    np.save(tmp_path / "a.npy", arrange(patches))
    np.testing.assert_array_equal(read_samples(tmp_path / "a.npy"), patches)


@pytest.mark.parametrize(
    "data",
    [
        VALUES.tolist(),
        np.ma.array(VALUES, mask=False),
        FRAME,
        FRAME.astype("Float64"),
        FRAME.to_records(index=False),
        sparse.csr_array(VALUES),
    ],
)
def test_things_like_arrays(data):
    assert type(as_samples(data)) is np.ndarray
    np.testing.assert_array_equal(as_samples(data), VALUES)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.ma.masked_equal(VALUES, -6.5), "masked.* row 1, column 2"),
        (list(np.ma.masked_equal(VALUES.astype(int), 8)), "masked.* row 2, column 1"),
        (FRAME.astype("Float64").mask(FRAME == 9), "missing.* row 2, column 2"),
        ([[1, None], [2, 3]], "missing.* row 0, column 1"),
        (DATED.reset_index(), "other than real numbers.*Timestamp"),
        (FRAME.assign(kind="cat"), "other than real numbers.*'cat'"),
        ([[1, 2], [3]], "differ in length"),
        (VALUES * 1j, "complex128"),
        (np.ones((2, 5, 5)), "load_images"),
    ],
)
def test_bad_arrays(data, cause):
    with pytest.raises(Refusal, match=cause):
        as_samples(data)
