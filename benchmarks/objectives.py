"""The objective compiler: its array code beside NumPy by hand, and the editor in Chromium."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.browser import visiting
from benchmarks.timing import timed
from site_builder.build import build_site
from wgsl import compile_objective

BY_HAND: dict[str, Callable[[Any], object]] = {
    "-log(cosh(u))": lambda u: (-(t := np.tanh(u)), t * t - 1),
    "u^4/4": lambda u: ((s := u * u) * u, 3 * s),
    "exp(-u^2/2)": lambda u: (-u * (e := np.exp(-(u**2) / 2)), (u**2 - 1) * e),
    "abs(u)^2.5": lambda u: (2.5 * np.sign(u) * abs(u) ** 1.5, 3.75 * abs(u) ** 0.5),
    "-log(1+u^2)": lambda u: (-2 * u / (s := 1 + u**2), 2 * (u**2 - 1) / s**2),
}
TYPED = [
    "-log(cosh(2u))/2 + 0.1*[abs(u) > 3]",
    "log(exp(-u^2/2) + 0.1exp(-u^2/18))",
    "sqrt(1 + |u|^3)/(2 + sin(u)) - max(u, 0.5)^1.5",
]
LONGEST = "*".join(["tan(9" * 15 + "u" + ")" * 15] * 2 + [f"|sin({k}u)|" for k in range(1, 20)])

TIME_EDITS = """async (texts) => {
  const input = document.querySelector("#objective");
  const editor = input.closest(".editor");
  const times = [];
  for (const text of texts) {
    const began = performance.now();
    await new Promise((resolve) => {
      const watcher = new MutationObserver(() => {
        if (editor.dataset.state === "checking") return;
        watcher.disconnect();
        resolve();
      });
      watcher.observe(editor, { attributeFilter: ["data-state"] });
      input.value = text;
      input.dispatchEvent(new Event("input"));
    });
    times.push(performance.now() - began);
    await new Promise((resolve) => setTimeout(resolve, 40));
  }
  return times;
}"""

NOTE_FIRST_OBJECTIVE = """new MutationObserver(() => {
  if (document.querySelector(".editor[data-state=valid]")) window.compiledAt ??= performance.now();
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""


def nanoseconds(function: Callable[[Any], object], u: Any) -> float:
    return 1e9 * timed(partial(function, u), repeats=70)[0] / len(u)


def array_code() -> None:
    u = np.random.default_rng(0).standard_normal(2**16, np.float32)
    print("| G | G′ and G″, ns a sample | NumPy by hand | two copies of u |\n|---|---|---|---|")
    for text, by_hand in BY_HAND.items():
        rivals = (
            compile_objective(text).evaluator(np, 1, 2),
            by_hand,
            lambda u: (u.copy(), u.copy()),
        )
        print(f"| `{text}` |", *(f"{nanoseconds(rival, u):.2f} |" for rival in rivals))


def link_to_objective(browser: Any, url: str) -> float:
    """Milliseconds, with an empty cache."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(NOTE_FIRST_OBJECTIVE)
        page.goto(f"{url}02-live/#v=1&contrast=u%5E5")
        return float(page.wait_for_function("window.compiledAt").json_value())


def editor() -> None:
    keystrokes = [text[:end] for text in TYPED for end in range(1, len(text) + 1)]
    values = [f"relu(u-t)^a where t=1, a={k / 20}" for k in range(10, 100)]
    with TemporaryDirectory() as folder:
        site = build_site(out=Path(folder, "site"), pages=["live"])
        with visiting(site) as (browser, url):
            link = statistics.median(link_to_objective(browser, url) for _ in range(5))
            page = browser.new_page()
            page.goto(f"{url}02-live/")
            page.wait_for_selector("#objective")
            start, *edits, longest = page.evaluate(TIME_EDITS, ["u^5", *keystrokes, LONGEST])
            steered = page.evaluate(TIME_EDITS, values)
    print("\n| the editor | ms |\n|---|---|")
    print(f"| first objective, with Pyodide's start | {start:.0f} |")
    print(f"| from opening a link to its compiled objective, median of 5 | {link:.0f} |")
    print(
        f"| a parameter's new value, median of {len(values)} | {statistics.median(steered):.1f} |"
    )
    print(f"| a keystroke, median of {len(edits)} | {statistics.median(edits):.1f} |")
    print(f"| the slowest keystroke | {max(edits):.1f} |")
    print(f"| {len(LONGEST)} characters of poles and kinks | {longest:.0f} |")


if __name__ == "__main__":
    array_code()
    editor()
