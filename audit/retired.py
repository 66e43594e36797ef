"""Rules that an earlier release had. Users' configurations, waivers and saved reports still name them."""

#: Each with its failure mode.
RETIRED: dict[str, str] = {
    "causal-wording": "over-interpretation",
    "false-trend": "over-interpretation",
    "miscredited-name": "irrelevant citations",
    "unbacked-record": "over-interpretation",
    "unequal-evaluation": "invalid gains",
    "unmeasured-quality": "over-interpretation",
    "unrecorded-equipment": "method differs from code",
    "unscripted-figure": "experiments never run",
    "unshown-ablation": "fabricated ablations",
    "unsourced-number": "misreported numbers",
    "untested-significance": "unsound statistics",
}
