import pytest

from site_builder.findings.colour import chromatic_growth


@pytest.fixture
def read(study_of, text_of):
    def read_(pattern="$^", only="colour_.*", **changes):
        study = study_of(pattern, only, **changes)
        finding = chromatic_growth(study)
        return finding, text_of(study, "results/colour/text.html", finding=finding)

    return read_


def test_the_published_runs_grow_more_chromatic(read):
    finding, text = read()
    assert finding.holds == {"grows": True, "splits": True, "follows": True}
    assert "with M? Yes" in text
    assert text.count("the share grows") == 2


@pytest.mark.parametrize(
    ("pattern", "share"), [("colour_ica_.*", 0.2), ("colour_im_M256", 0.1), ("colour_im_M64", 0.4)]
)
def test_a_share_that_is_level_or_falls_flips_it(read, pattern, share):
    _, text = read(pattern, chromatic_share=share)
    assert "with M? No" in text
    assert text.count("does not grow steadily") == 1


def test_mixed_units_make_it_hold_in_part(read):
    _, text = read("colour_.*_M256", gabor_chroma=0.4)
    assert "with M? In part" in text
    assert "Many units mix brightness with colour" in text


def test_a_share_that_is_not_the_components_is_said_to_be(read):
    _, text = read("colour_im_M256", chromatic_share=0.6)
    assert "with M? In part" in text
    assert "do not account for the numbers" in text


def test_one_size_gives_no_finding(read):
    finding, text = read(only="colour_.*_M64")
    assert finding is None
    assert "grow" not in text
