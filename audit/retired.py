"""Rules that an earlier release had. Users' configurations, waivers and saved reports still name them."""

#: Each with its failure mode.
RETIRED: dict[str, str] = {}
