"""Which backend trains, and what is said of it."""

import logging
from dataclasses import dataclass

import pytest

from gaborlab import Refusal
from gaborlab.backends.webgpu import device
from gaborlab.methods import METHODS, configure
from gaborlab.methods.knobs import knob
from gaborlab.training import choice
from gaborlab.training.choice import quickest_first
from gaborlab.training.driver import train_on
from site_builder.live.offer import live_knobs


@pytest.fixture
def has_gpus(monkeypatch):
    monkeypatch.setattr(choice, "has_gpu", lambda backend: True)


def test_a_software_adapter_is_never_chosen(monkeypatch):
    monkeypatch.setattr(device, "is_software", lambda adapter: True)
    assert "webgpu" not in quickest_first(configure("sparsenet", {}))
    monkeypatch.setattr(device, "is_software", lambda adapter: False)
    assert next(quickest_first(configure("sparsenet", {}))) == "webgpu"


@pytest.mark.parametrize(
    ("name", "knobs", "order"),
    [
        ("fastica", {"dims": 16, "patches": 10_000, "steps": 30}, ["numpy"]),
        ("pursuit", {"dims": 10}, ["numpy"]),
        ("gradient-pursuit", {}, ["webgpu", "jax", "numpy"]),
        ("agf", {"patches": 1_000_000}, ["jax", "webgpu", "numpy"]),
        ("agf-residual", {}, ["jax", "numpy"]),
        ("sparsenet", {"homeostasis": True}, ["jax", "numpy"]),
    ],
)
def test_the_order_counts_start_up_and_what_each_can_do(has_gpus, name, knobs, order):
    assert list(quickest_first(configure(name, knobs), threads=2)) == order


def test_a_gpu_that_cannot_hold_the_run_is_named_and_passed_over(has_gpus, z, monkeypatch, caplog):
    monkeypatch.setattr(choice, "_estimates", lambda *_: {"webgpu": 1, "jax": 2, "numpy": 3})
    monkeypatch.setitem(device.open_device().limits, "max-buffer-size", 1000)
    with caplog.at_level(logging.INFO, "gaborlab"):
        trained = train_on(configure("fastica", {"steps": 2}, 6), z, "auto")
    assert trained.backend == "numpy"
    too_large, no_gpu, chosen = caplog.messages
    assert "webgpu backend cannot do this run: it needs a buffer" in too_large
    assert "jax backend cannot do this run: it finds no GPU" in no_gpu
    assert chosen.startswith("Training with numpy on ")


@pytest.mark.parametrize(
    ("name", "knobs", "cause"),
    [
        ("agf-iterated", {}, "agf-iterated has no plan"),
        ("agf", {"sequential": True}, "only the default of sequential"),
        ("gradient-pursuit", {"deflate": "gradient"}, "only the default of deflate"),
    ],
)
def test_a_named_backend_refuses_what_it_cannot_do(z, name, knobs, cause):
    with pytest.raises(Refusal, match=cause):
        train_on(configure(name, knobs, 6), z, "webgpu")


def test_a_step_beyond_the_plans_orthonormalising_is_not_called_divergence(
    has_gpus, z, monkeypatch
):
    monkeypatch.setattr(choice, "_estimates", lambda *_: {"webgpu": 1, "numpy": 2})
    method = configure("hebbian", {"contrast": "u^6", "batch": 2, "rate": 1, "steps": 60}, 6)
    with pytest.raises(Refusal, match="too violent for its orthonormalising"):
        train_on(method, z, "webgpu")
    trained = train_on(method, z, "auto")
    assert (trained.backend, trained.diverged_at) == ("numpy", None)


def test_a_knob_that_the_plan_does_not_read_is_neither_offered_nor_ignored(z):
    @dataclass(frozen=True, kw_only=True)
    class Damped(METHODS["hebbian"]):
        plan = METHODS["hebbian"].plan
        damping: float = knob(0.0, "A new knob.")

    offered = [knob.name for knob in live_knobs(Damped)]
    assert "rate" in offered
    assert "damping" not in offered
    with pytest.raises(Refusal, match="only the default of damping"):
        train_on(Damped(dims=6, units=6, damping=0.5), z, "webgpu")


def test_a_subclass_does_not_run_its_parents_plan():
    class Other(METHODS["fastica"]):
        pass

    assert Other.plan is None
