import pickle
from dataclasses import replace

import numpy as np
import pytest

from gaborlab.common.refusal import Refusal
from gaborlab.data.whitening import Space
from gaborlab.store import FORMS, encode, load_run, pack_tiles, plain_arrays, reduce, save
from tests.store.synthetic import PATHS, cosines, in_node, paths_of, run_of, space_of, synthetic_run
from wgsl import compile_objective


def stored(run, keep, tmp_path):
    save(pickle.loads(pickle.dumps(encode(run, keep))), tmp_path / keep / "example")
    return load_run(tmp_path / keep / "example")


@pytest.fixture(scope="module")
def rich_run():
    """A run with every part that is optional."""
    return synthetic_run(
        filters=paths_of("smooth", 12, 9, 20, seed=5),
        outputs=paths_of("noisy", 1, 9, 20, seed=6)[0],
        contrast=compile_objective("-log(cosh(u))"),
        curves={"a new curve": np.r_[np.linspace(0, 1, 11), np.inf]},
        per_unit={
            "iterations": np.arange(9, dtype=np.uint32) * 100_001,
            "converged": np.arange(9) > 2,
            "größe": np.linspace(0, 1e-7, 9),
        },
        converged=np.False_,
    )


@pytest.mark.parametrize("kind", PATHS)
@pytest.mark.parametrize(("dims", "size"), [(3, 2), (16, 4), (49, 12)])
def test_compact_tiles_are_as_faithful_as_promised(kind, dims, size, tmp_path):
    run = synthetic_run(kind, checkpoints=30, units=12, dims=dims, size=size)
    compact = stored(run, "compact", tmp_path)
    for time in range(30):
        assert cosines(compact.basis_at(time), run.basis_at(time)).min() >= 0.98
        assert cosines(compact.filters_at(time), run.filters_at(time)).min() >= 0.98
    for kept in (compact, stored(run, "final", tmp_path), reduce(compact, "final")):
        assert cosines(kept.basis, run.basis).min() >= 0.999
        assert cosines(kept.filters, run.filters).min() >= 0.999


def test_compact_tiles_keep_their_scale(tmp_path):
    run = run_of(paths_of("exploding", 20, 8, 36), Space.of_pixels(36))
    ours, theirs = stored(run, "compact", tmp_path).basis.astype(float), run.basis.astype(float)
    lengths = [np.linalg.norm(tiles, axis=(1, 2)) for tiles in (ours, theirs)]
    np.testing.assert_allclose(*lengths, rtol=1e-3)


def test_smooth_paths_need_few_keyframes_and_a_found_unit_stays_still():
    assert reduce(synthetic_run("smooth", 100), "compact").unit_track.counts.mean() < 20
    compact = reduce(synthetic_run("one at a time", 100, order="discovery"), "compact")
    assert compact.unit_track.counts.max() == 3
    np.testing.assert_array_equal(compact.basis_at(50)[:4], compact.basis[:4])


@pytest.mark.parametrize("keep", FORMS)
def test_every_form_keeps_the_measures_exactly(rich_run, keep, tmp_path):
    loaded = stored(rich_run, keep, tmp_path)
    assert loaded.record == replace(rich_run.record, keep=keep)
    for ours, theirs in [
        (loaded.per_unit, rich_run.per_unit),
        (loaded.gabors.columns(), rich_run.gabors.columns()),
        (plain_arrays(loaded), plain_arrays(reduce(rich_run, keep))),
    ]:
        assert ours.keys() == theirs.keys()
        for name in theirs:
            np.testing.assert_array_equal(ours[name], theirs[name], name, strict=True)
    assert np.isnan(loaded.curves["a new curve"][-1])


@pytest.mark.parametrize("keep", FORMS)
def test_what_a_form_does_not_keep_is_none(rich_run, keep, tmp_path):
    loaded = stored(rich_run, keep, tmp_path)
    for part in (loaded.basis, loaded.filters, loaded.outputs, loaded.histograms, loaded.spectrum):
        assert (part is None) == (keep == "metrics")
    assert (loaded.basis_at(0) is not None) == loaded.has_history == (keep in ("full", "compact"))
    if keep != "metrics":
        assert cosines(loaded.filters, rich_run.filters).min() >= 0.999
        assert cosines(loaded.outputs, rich_run.outputs).min() >= 0.999
        np.testing.assert_array_equal(loaded.basis_at(11), loaded.basis)


def test_a_stored_run_can_be_cut_down_but_not_filled_out(rich_run, tmp_path):
    compact = stored(rich_run, "compact", tmp_path)
    assert encode(compact, "compact") == encode(rich_run, "compact")
    assert encode(compact, "metrics") == encode(rich_run, "metrics")
    with pytest.raises(Refusal, match="kept as compact, which holds less than full"):
        encode(compact, "full")
    with pytest.raises(Refusal, match="one of full, compact"):
        encode(compact, "small")
    with pytest.raises(Refusal, match="no tiles"):
        pack_tiles(reduce(compact, "metrics"))


DRAW = """
import { unpackTiles } from "./web/shared/keyframes.js";
const drawn = [];
for (const path of given) {
  const tiles = await unpackTiles(new Response(fs.readFileSync(path)));
  const times = [...Array(tiles.checkpoints).keys()];
  const views = tiles.views.map((view) => [view, times.map((t) => [...tiles.at(view, t)])]);
  drawn.push({ ...tiles, ...Object.fromEntries(views), unit: [...tiles.unitAt("basis", 3, 2)] });
}
console.log(JSON.stringify(drawn));
"""


def test_the_browser_draws_the_same_tiles(rich_run, tmp_path):
    in_pixels = run_of(paths_of("noisy", 5, 4, 16), Space.of_pixels(16))
    odd = run_of(paths_of("one at a time", 9, 7, 11), space_of(11, 5), order="discovery")
    runs = [rich_run, reduce(rich_run, "final"), in_pixels, odd, synthetic_run("vanishing")]
    paths = [tmp_path / f"{number}.npz" for number in range(len(runs))]
    for run, path in zip(runs, paths, strict=True):
        path.write_bytes(pack_tiles(run))
    for run, drawn in zip(runs, in_node(DRAW, list(map(str, paths))), strict=True):
        kept = reduce(run, "compact") if run.has_history else run
        shape = (drawn["checkpoints"], drawn["units"], *run.basis.shape[1:])
        assert drawn["length"] == run.basis[0].size
        assert shape == (len(run.steps), *run.basis.shape)
        assert ("outputs" in drawn["views"]) == (run.outputs is not None)
        for time in range(shape[0]):
            at = time if run.has_history else -1
            views = {
                "basis": kept.basis_at(at),
                "filters": kept.filters_at(at),
                "outputs": kept.outputs,
            }
            for view in drawn["views"]:
                assert cosines(np.reshape(drawn[view], shape)[time], views[view]).min() > 0.99999
        assert drawn["unit"] == np.reshape(drawn["basis"], shape)[3, 2].ravel().tolist()
