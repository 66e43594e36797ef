"""Hypotheses as a model words them, for scripted replies."""


def idea(x, y, **more):
    return {
        "statement": "an idea",
        "test": "spearman",
        "x": [{"column": x}],
        "y": {"column": y},
        "sign": 1,
        "guidance": "",
        "code": "",
        "by": None,
        "within": None,
        "controls": [],
        "view": "usual",
        "lag": 0,
        **more,
    }
