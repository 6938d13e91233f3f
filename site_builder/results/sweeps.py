"""How a method's scores change across its knobs, as small charts that share their axes."""

from collections import defaultdict
from typing import Any

from site_builder.formats import setting
from site_builder.results.method_groups import MethodGroup


def sweep(group: MethodGroup) -> dict[str, Any] | None:
    """The runs that differ from the shown one only in the three knobs that its page names."""
    glossary = group.glossary
    plan = glossary.entries.get("sweep")
    if plan is None:
        return None
    x, colour, panel = plan["x"], plan["colour"], plan["panel"]
    records = group.like_shown(group.featured, x, colour, panel)
    # A rate of "auto" has no place on an axis.
    records = [record for record in records if not isinstance(record.knobs[x], str)]
    if len({record.knobs[x] for record in records}) < 2:
        return None
    panels: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.knobs[x]):
        if record.diverged_at is None:
            scores = [record.metrics.get(name) for name in plan["metrics"]]
            point = {"x": record.knobs[x], "colour": record.knobs[colour], "scores": scores}
            panels[setting(record.knobs[panel])].append(point)
    return {
        "x": {"label": glossary.knob_label(x), "type": plan.get("scale", "linear")},
        "colourLabel": glossary.knob_label(colour),
        "kinds": [
            {
                "label": glossary.metric_label(name),
                "isShare": glossary.is_share(name),
            }
            for name in plan["metrics"]
        ],
        "panels": [{"title": title, "points": panels[title]} for title in sorted(panels)],
    }
