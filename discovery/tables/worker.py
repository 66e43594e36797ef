"""Runs in the sandbox, as a script. It forks for each request, so that no code affects the next."""

import json
import os
import sys
import traceback
from typing import Any

import numpy as np
import pandas as pd


def prepare(request: dict[str, Any]) -> dict[str, Any]:
    table = pd.DataFrame(request["columns"])
    for name in request["dates"]:
        table[name] = pd.to_datetime(table[name].astype(float) * 86400, unit="s").dt.round("s")
    scope: dict[str, Any] = {"np": np, "pd": pd}
    exec(compile(request["code"], "prepare.py", "exec"), scope)
    if "prepare" not in scope:
        raise ValueError("the code must define prepare(table)")
    made = scope["prepare"](table)
    if not isinstance(made, pd.DataFrame):
        raise TypeError(f"prepare must return a DataFrame, not {type(made).__name__}")
    columns = {
        name: json.loads(made[name].to_json(orient="values", date_format="iso", double_precision=15))
        for name in request["wanted"]
    }
    return {"rows": made.index.tolist(), "columns": columns}


def answer(line: str) -> str:
    try:
        return json.dumps(prepare(json.loads(line)))
    except BaseException as error:
        lines = [
            frame.lineno
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename == "prepare.py"
        ]
        return json.dumps(
            {"error": f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")}
        )


def serve() -> None:
    for line in sys.stdin:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            for stream in (0, 1):  # What the code prints must not pass for a reply.
                os.dup2(os.open(os.devnull, os.O_RDWR), stream)
            with os.fdopen(writing, "w") as pipe:
                pipe.write(answer(line))
            os._exit(0)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            reply = pipe.read().replace("\n", " ")
        os.waitpid(child, 0)
        print(reply or json.dumps({"error": "it ended without a result"}), flush=True)


if __name__ == "__main__":
    serve()
