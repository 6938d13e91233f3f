"""Markdown, TeX and numbers."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder import formats
from site_builder.prose import literal, markdown


def test_tex_is_not_read_as_markdown():
    page = markdown(r"*a* $x_1 * y_2 * z < \E[u]$, `$code$` and \$5")
    assert page.count("<em>") == page.count("<math>") == 1
    assert "<mo>&lt;</mo><mi>𝔼</mi>" in page
    assert "<code>$code$</code> and $5" in page


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab1 *_`$\\[]()<>&#!{}:|'\"-.+=\n", max_size=20))
def test_a_value_in_markdown_comes_out_as_it_went_in(text):
    inner = re.fullmatch(r"<p>\(([^<]*)\)</p>", markdown(f"({literal(text)})"))
    assert inner
    assert html.unescape(inner[1]) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (formats.fixed(-0.001), "0.00"),
        (formats.fixed(-1234.5, 1), "−1,234.5"),
        (formats.fixed(None), "–"),
        (formats.percent(float("nan")), "–"),
        (formats.scientific(9.96e12), "1.0 × 10¹³"),
        (formats.scientific(1e-4, 1), "10⁻⁴"),
        (formats.scientific(0), "0"),
        (formats.duration(0.8345), "0.83 s"),
        (formats.duration(3e-6), "< 0.001 s"),
        (formats.duration(1800), "30 min"),
        (formats.setting(2.0), "2"),
        (formats.setting(100_000), "100,000"),
    ],
)
def test_numbers(text, expected):
    assert text.replace("\N{NO-BREAK SPACE}", " ") == expected
