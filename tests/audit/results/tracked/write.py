"""Write the folders beside this script, with the real libraries, which are too heavy to install for tests.

Written by tensorboard 2.22.0, tensorboardX 2.6.5, mlflow 3.18.2 (`mlflow_unstepped` by 3.19.0), wandb 0.32.0,
transformers 5.27.1, inspect_ai 0.3.298 and lm_eval 0.4.13. The models are stand-ins with scripted answers.
Run it in an empty folder, as `python write.py [FUNCTION...]`. Nothing is sent anywhere.
"""

import os
import shutil
import sqlite3
import sys
from pathlib import Path

os.environ.update(
    WANDB_MODE="offline",
    WANDB_ERROR_REPORTING="false",
    WANDB_SILENT="true",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_ALLOW_FILE_STORE="true",
    HF_HUB_OFFLINE="1",
    HF_DATASETS_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
)

#: Each model's accuracy and loss after each epoch.
CURVES = {
    "forest": [(0.6131, 1.2042), (0.8012, 0.7315), (0.8874, 0.5128), (0.9123, 0.4377)],
    "linear": [(0.5527, 1.4419), (0.7268, 0.9936), (0.8193, 0.7724), (0.8514, 0.6391)],
}
#: Of 40 questions, how many each model gets right.
RIGHT = {"forest": 33, "linear": 25}


def tensorboard():
    """One writer saves scalars as plain values, and the other as tensors."""
    from tensorboard.summary import Writer
    from tensorboardX import SummaryWriter

    for model, writer in (
        ("forest", SummaryWriter("tensorboard/runs/forest")),
        ("linear", Writer("tensorboard/runs/linear")),
    ):
        for step, (accuracy, loss) in enumerate(CURVES[model]):
            writer.add_scalar("test/accuracy", accuracy, step)
            writer.add_scalar("test/loss", loss, step)
        writer.close()
    for file in list(Path("tensorboard").rglob("events.*")):
        file.rename(file.with_name("events.out.tfevents.1700000000.host"))


def mlflow_store(uri):
    from mlflow import MlflowClient

    client = MlflowClient(uri)
    experiment = client.create_experiment("models", artifact_location="s3://bucket/artifacts")
    for model, curve in (*CURVES.items(), ("discarded", [(0.9999, 0.0001)]), ("boosted", [])):
        run = client.create_run(experiment, run_name=model).info.run_id
        client.log_param(run, "learning_rate", 0.01)
        for step, (accuracy, loss) in enumerate(curve):
            client.log_metric(run, "test/accuracy", accuracy, step=step)
            client.log_metric(run, "test/loss", loss, step=step)
        client.set_terminated(run, "FINISHED" if curve else "FAILED")
        if model == "discarded":
            client.delete_run(run)


def mlflow():
    Path("mlflow_sqlite").mkdir()
    mlflow_store("mlflow_files/mlruns")
    shutil.rmtree("mlflow_files/mlruns/0", ignore_errors=True)
    mlflow_store("sqlite:///mlflow_sqlite/mlflow.db")
    # Empty tables make up nearly all of the file, and the default experiment names the writer's folder.
    database = sqlite3.connect("mlflow_sqlite/mlflow.db", isolation_level=None)
    for (table,) in database.execute("select name from sqlite_master where type = 'table'").fetchall():
        if not database.execute(f'select count(*) from "{table}"').fetchone()[0]:
            database.execute(f'drop table "{table}"')
    database.executescript("delete from experiments where experiment_id = 0; pragma page_size = 512; vacuum")


def mlflow_unstepped():
    from mlflow import MlflowClient

    client = MlflowClient("mlflow_unstepped/mlruns")
    experiment = client.create_experiment("models", artifact_location="s3://bucket/artifacts")
    for model, curve in CURVES.items():
        run = client.create_run(experiment, run_name=model).info.run_id
        for accuracy, loss in curve:
            client.log_metric(run, "test/accuracy", accuracy)
            client.log_metric(run, "test/loss", loss)
        client.set_terminated(run)
    shutil.rmtree("mlflow_unstepped/mlruns/0", ignore_errors=True)


def wandb_table():
    import wandb

    Path("wandb_table").mkdir()
    with wandb.init(dir="wandb_table", project="models", name="comparison") as run:
        rows = [[model, *curve[-1]] for model, curve in CURVES.items()]
        run.log({"test": wandb.Table(columns=["model", "accuracy", "loss"], data=rows)})
    for path in list(Path("wandb_table").rglob("*")):
        if path.is_symlink() or (path.is_file() and not path.name.endswith(".table.json")):
            path.unlink()


def inspect_logs():
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.scorer import match

    def answering(model):
        outputs = [ModelOutput.from_content(model, "yes" if n < RIGHT[model] else "no") for n in range(40)]
        for output in outputs:
            output.usage = ModelUsage(input_tokens=1, output_tokens=1, total_tokens=2)
        return get_model(f"mockllm/{model}", custom_outputs=(output for output in outputs))

    task = Task([Sample(f"Riddle {n}?", target="yes") for n in range(40)], scorer=match(), name="riddles")
    options = {"display": "none", "log_samples": False, "max_samples": 1}
    for kind in ("eval", "json"):
        for model in RIGHT:
            eval(task, answering(model), log_dir=f"inspect_{kind}/logs", log_format=kind, **options)


def lm_evaluation_harness():
    import datasets
    import lm_eval
    from lm_eval.api.model import LM
    from lm_eval.loggers import EvaluationTracker
    from lm_eval.tasks import TaskManager

    class Scripted(LM):
        generate_until = loglikelihood_rolling = None

        def __init__(self, right):
            super().__init__()
            self.right = right

        def loglikelihood(self, requests):
            """Normalised by length, the longer and right answer always wins."""
            return [(-1.0 - ((r.doc["n"] < self.right) == bool(r.idx)) / 9, False) for r in requests]

    riddles = datasets.DatasetDict(test=datasets.Dataset.from_dict({"n": list(range(40))}))
    task = {
        "task": "riddles",
        "custom_dataset": lambda **_: riddles,
        "test_split": "test",
        "output_type": "multiple_choice",
        "doc_to_text": "Riddle {{n}}?",
        "doc_to_choice": ["yes", "no"],
        "doc_to_target": 0,
        "metric_list": [{"metric": "acc"}, {"metric": "acc_norm"}],
    }
    for model, right in RIGHT.items():
        tracker = EvaluationTracker(output_path="lm_eval")
        results = lm_eval.simple_evaluate(
            Scripted(right),
            model_args=f"pretrained=quill/{model}",
            tasks=[dict(task)],
            task_manager=TaskManager(include_defaults=False),
            evaluation_tracker=tracker,
        )
        samples = results.pop("samples")
        results["pretty_env_info"] = ""
        tracker.save_results_aggregated(results, samples)


def weights_and_biases():
    import wandb

    settings = wandb.Settings(
        host="host", console="off", disable_git=True, x_disable_meta=True, x_disable_stats=True
    )
    Path("wandb_offline").mkdir()
    for model, curve in CURVES.items():
        config = {
            "learning_rate": 0.01,
            "notes": "a record longer than a block " * 1200 * (model == "forest"),
        }
        with wandb.init(
            dir="wandb_offline", project="models", name=model, config=config, settings=settings
        ) as run:
            for accuracy, loss in curve:
                run.log({"test": {"accuracy": accuracy}, "test/loss": loss})
            run.summary["recall"] = curve[-1][0] - 0.1
    for path in list(Path("wandb_offline").rglob("*")):
        if path.is_symlink() or (path.is_file() and path.suffix != ".wandb"):
            path.unlink()


def trainer_states():
    from transformers.trainer_callback import TrainerState

    for model, curve in CURVES.items():
        state = TrainerState()
        for epoch, (accuracy, loss) in enumerate(curve, 1):
            state.epoch, state.global_step = float(epoch), 50 * epoch
            when = {"epoch": state.epoch, "step": state.global_step}
            state.log_history.append({"loss": loss / 2, "learning_rate": 0.01, **when})
            state.log_history.append({"eval_accuracy": accuracy, "eval_loss": loss, **when})
            if epoch in (1, 4):
                (folder := Path(f"trainer/{model}/checkpoint-{state.global_step}")).mkdir(parents=True)
                state.save_to_json(folder / "trainer_state.json")


if __name__ == "__main__":
    writers = (tensorboard, mlflow, mlflow_unstepped, weights_and_biases, wandb_table, trainer_states)
    for write in (*writers, inspect_logs, lm_evaluation_harness):
        if write.__name__ in sys.argv or len(sys.argv) == 1:
            write()
