"""The trainer_state.json of Hugging Face's Trainer."""

from holdsup.audit.results.documents import Document, Run, as_number
from holdsup.audit.results.formats import TextFormat
from holdsup.audit.results.formats.json_files import parse_json_file
from holdsup.audit.results.formats.trackers.run import TrackedRun


@TextFormat(r"/trainer_state\.json")
def read_trainer_state(text: str, into: Document) -> None:
    state = parse_json_file(text)
    if not isinstance(state, dict) or not isinstance(state.get("log_history"), list):
        into.add(state)
        return
    rows = [row for row in state.pop("log_history") if isinstance(row, dict)]
    # A paper counts in epochs where evaluation came at their ends.
    epochs = [as_number(row.get("epoch")) for row in rows if any(key.startswith("eval_") for key in row)]
    counter = "epoch" if epochs and all(epoch and epoch.is_integer() for epoch in epochs) else "step"
    run = TrackedRun()
    for row in rows:
        for name in (name for name in row if name not in ("epoch", "step")):
            run.log(
                "train_loss" if name == "loss" else name.replace("train_loss", "mean_train_loss"),
                as_number(row.get(counter)) or 0,
                row[name],
            )
    state.pop("stateful_callbacks", None)
    folders = ("checkpoint-", "trainer_state")
    run.add_to(into, folders, key="log_history", counter=counter)
    into.runs.append(Run(state, tracker_folders=folders))
