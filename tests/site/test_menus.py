"""Every menu combination of the published site draws the run that it names."""

import pytest

from site_builder.formats import MISSING, setting
from site_builder.results.method_groups import read_groups

GROUPS = read_groups(None)
each_method = pytest.mark.parametrize("group", GROUPS, ids=lambda group: group.method.name)


def combinations(results, menus, chosen=()):
    """Makes every choice that the menus offer, and yields each whole combination."""
    if len(chosen) == len(menus):
        yield chosen
        return
    menu = menus[len(chosen)]
    options, current = menu.evaluate(
        "(menu) => [[...menu.options].map((o) => o.value), menu.value]"
    )
    for option in sorted(options, key=lambda option: option != current):
        if option != current:
            menu.select_option(option)
            results.ready()
        yield from combinations(results, menus, (*chosen, option))


@each_method
def test_every_combination_draws_its_stored_run(group, published_site, visit):
    results = visit(published_site, f"#{group.tab}", viewport={"width": 500, "height": 350})
    assert results.name() == group.shown.name
    menus = results.part("menus").locator("select").all()
    labels = results.part("menus").evaluate(
        "(row) => [...row.children].map((c) => c.firstChild.data)"
    )
    knobs = {group.glossary.knob_label(knob.name): knob.name for knob in group.method.knobs}
    unseen = {record.name: record for record in group.featured}

    for combination in combinations(results, menus):
        record = unseen.pop(results.name())
        for label, choice in zip(labels, combination, strict=True):
            if knobs.get(label) in ("nonlinearity", "alpha") and record.knobs["contrast"]:
                assert choice == (record.knobs["contrast"] if label == "nonlinearity" else MISSING)
            elif label in knobs:
                assert choice == setting(record.knobs[knobs[label]])
        results.assert_draws(group.load(record).basis)

    assert not unseen


def test_a_menu_keeps_the_choices_after_it(published_site, visit):
    results = visit(published_site, "#01c?run=ica_M64_logcosh")
    results.panel.get_by_label("contrast G").select_option("u^4/4")
    assert results.ready().name() == "ica_M64_kurtosis"


def test_a_slow_run_never_replaces_a_later_choice(published_site, visit):
    results = visit(published_site, "#01c")
    page, menu = results.page, results.panel.get_by_label("components M")
    held = []
    page.route("**/*.npz", lambda route: held.append(route), times=1)
    with page.expect_request("**/*.npz"):
        menu.select_option("64")
    assert results.part("sheet").is_hidden(), "the last run is still on show"

    menu.select_option("128")
    assert results.ready().name() == "ica_M128_logcosh"
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    page.wait_for_timeout(300)

    assert results.name() == "ica_M128_logcosh"
    fastica = next(group for group in GROUPS if group.tab == "01c")
    record = next(record for record in fastica.records if record.name == "ica_M128_logcosh")
    results.assert_draws(fastica.load(record).basis)


def test_a_run_that_fails_to_load_says_so_and_can_be_tried_again(published_site, visit):
    results = visit(published_site, "#01c")
    menu = results.panel.get_by_label("components M")
    results.page.route("**/*.npz", lambda route: route.abort(), times=1)
    menu.select_option("64")
    assert "could not be loaded" in results.ready().part("failure").inner_text()
    assert results.part("sheet").is_hidden()
    results.page.problems.clear()

    menu.select_option("128")
    menu.select_option("64")
    assert results.ready().name() == "ica_M64_logcosh"
    assert results.part("failure").is_hidden()


def test_the_table_sorts_and_a_row_loads_its_run(published_site, visit):
    group = next(group for group in GROUPS if group.tab == "01c")
    results = visit(published_site, "#01c")
    table = results.part("variants")
    heading = table.get_by_role("button", name="median R²")
    heading.click()
    heading.click()
    scores = {record.name: record.metrics["median_r2"] for record in group.featured}
    listed = table.locator("tbody tr:visible th").all_inner_texts()
    assert [scores[name] for name in listed] == sorted(scores.values(), reverse=True)

    table.locator("tbody tr:visible").last.locator("td").first.click()
    assert results.ready().name() == listed[-1]

    results.part("list-all").check()
    assert table.locator("tbody tr:visible").count() == len(group.records)


def test_undoing_a_choice_returns_to_the_first_run(published_site, visit):
    results = visit(published_site, "#01b")
    first = results.name()
    results.panel.get_by_label("homeostasis").select_option("on")
    assert results.ready().name() != first
    results.panel.get_by_label("homeostasis").select_option("off")
    assert results.ready().name() == first


def test_a_run_without_tiles_fills_the_menus_and_leads_to_one_with_them(published_site, visit):
    group = next(group for group in GROUPS if group.tab == "01c")
    results = visit(published_site, f"#01c?run={group.seeds[1].name}")
    assert results.panel.get_by_label("components M").input_value() == "192"
    results.part("likest").click()
    assert results.ready().name() == group.shown.name
    failure = results.go(f"#compare?a={group.seeds[1].name}").part("failure")
    assert "has no tiles" in failure.inner_text()
