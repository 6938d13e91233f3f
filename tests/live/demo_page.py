"""Uses the live demo as a visitor does, and makes the same run in Python."""

import re
import shlex
from urllib.parse import quote, urlencode

import numpy as np

from gaborlab.data.sources import load_images
from gaborlab.methods import configure
from gaborlab.training.driver import train_on
from gaborlab.training.preparation import Preparer

SMALL = {"patches": 4000, "dims": 16, "units": 4}
ENDLESS = {"rate": 0.1, "tolerance": 0, "steps": 1_000_000}
HAS_ENDED = "['finished', 'stopped', 'diverged', 'failed'].includes(demo.dataset.state)"

# Notes the worker's buffers and its device, from outside the code under test.
_WATCH_GPU = """() => {
    globalThis.buffers = new Set();
    const { createBuffer } = GPUDevice.prototype;
    const { destroy } = GPUBuffer.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
        globalThis.device = this;
        const buffer = createBuffer.call(this, descriptor);
        buffers.add(buffer);
        return buffer;
    };
    GPUBuffer.prototype.destroy = function () {
        buffers.delete(this);
        destroy.call(this);
    };
}"""


def link(url, settings):
    given = {name: value for name, value in settings.items() if value is not None}
    return f"{url}#{urlencode(given, quote_via=quote)}" if given else url


class DemoPage:
    def __init__(self, page):
        self.page = page

    def open(self, url, settings):
        self.page.goto(link(url, settings))
        self.reach("ready")
        return self

    def text(self, selector):
        return self.page.text_content(selector)

    def set(self, **knobs):
        self.page.evaluate("advanced.open = true")
        for name, value in knobs.items():
            self.page.fill(f"#knob-{name}", str(value))

    def reach(self, state):
        self.page.wait_for_selector(f"#demo[data-state={state}]")

    def press_run(self):
        """Returns once the page shows the new run, and no longer the last."""
        self.page.evaluate("demo.dataset.state = 'pressed'")
        self.page.click("#run")
        self.page.wait_for_function("demo.dataset.state !== 'pressed'")

    def start(self):
        self.press_run()
        self.page.wait_for_function(f"figures.textContent || {HAS_ENDED}")
        assert self.page.get_attribute("#demo", "data-state") == "running", self.text("#advice")

    def outcome(self):
        self.page.wait_for_function(HAS_ENDED)
        return self.page.get_attribute("#demo", "data-state")

    def run(self):
        """The arrays of a run that finishes."""
        self.press_run()
        assert self.outcome() == "finished", self.text("#advice")
        return self.arrays()

    def download(self, button):
        with self.page.expect_download() as download:
            self.page.click(button)
        return download.value.path()

    def arrays(self):
        with np.load(self.download("#save-npz")) as arrays:
            return dict(arrays)

    def steps(self):
        return int(re.search(r"([\d,]+) steps? ·", self.text("#figures"))[1].replace(",", ""))

    def sheet(self):
        return self.page.evaluate("document.querySelector('#sheet canvas').toDataURL()")

    def worker(self):
        return next(worker for worker in self.page.workers if worker.url.endswith("/worker.js"))

    def watch_gpu(self):
        worker = self.worker()
        worker.evaluate(_WATCH_GPU)
        return worker

    def in_python(self, images=None):
        return run_command(self.text("#command"), images)


def run_command(command, images=None):
    """The training and the data of the run that a `gaborlab run` command describes."""
    _, _, name, _, source, *options, _, _ = shlex.split(command)
    method = configure(name, dict(option.split("=", 1) for option in options[1::2]))
    prepared = Preparer().prepare(method, load_images(images or source, method.colour))
    return train_on(method, prepared.data), prepared


def cosines(ours, theirs):
    """Between the rows of two arrays, with sign."""
    ours, theirs = (np.reshape(rows, (len(rows), -1)).astype(float) for rows in (ours, theirs))
    lengths = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return (ours * theirs).sum(axis=1) / lengths


def agreement(arrays, training, prepared):
    """The least cosine between a tile from the page and the same tile from Python."""
    return cosines(arrays["basis"], prepared.space.basis_functions(training.units[-1])).min()
