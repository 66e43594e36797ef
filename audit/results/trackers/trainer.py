"""The trainer_state.json of Hugging Face's Trainer."""

from holdsup.audit.results.flattening import Flattener, as_number
from holdsup.audit.results.formats import parse_json_file
from holdsup.audit.results.naming import Naming
from holdsup.audit.results.trackers.run import Run, without_folders


def read_trainer_state(text: str, naming: Naming, into: Flattener) -> None:
    state = parse_json_file(text)
    if not isinstance(state, dict) or not isinstance(state.get("log_history"), list):
        into.walk(state, "", naming)
        return
    rows = [row for row in state.pop("log_history") if isinstance(row, dict)]
    # A paper counts in epochs where evaluation came at their ends.
    epochs = [as_number(row.get("epoch")) for row in rows if any(key.startswith("eval_") for key in row)]
    counter = "epoch" if epochs and all(epoch and epoch.is_integer() for epoch in epochs) else "step"
    run = Run()
    for row in rows:
        for name in (name for name in row if name not in ("epoch", "step")):
            run.log(
                "train_loss" if name == "loss" else name.replace("train_loss", "mean_train_loss"),
                as_number(row.get(counter)) or 0,
                row[name],
            )
    naming = without_folders(naming, "checkpoint-", "trainer_state")
    run.add_to(into, naming, "/log_history", counter)
    state.pop("stateful_callbacks", None)
    into.walk(state, "", naming)
