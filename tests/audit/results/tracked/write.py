"""Write the folders beside this script, with the real libraries, which are too heavy to install for tests.

Written by tensorboard 2.22.0, tensorboardX 2.6.5, mlflow 3.18.2, wandb 0.32.0 and transformers 5.27.1.
Run it in an empty folder, as `python write.py`. Nothing is sent anywhere.
"""

import os
import shutil
import sqlite3
from pathlib import Path

os.environ.update(
    WANDB_MODE="offline",
    WANDB_ERROR_REPORTING="false",
    WANDB_SILENT="true",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_ALLOW_FILE_STORE="true",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
)

#: Each model's accuracy and loss after each epoch.
CURVES = {
    "forest": [(0.6131, 1.2042), (0.8012, 0.7315), (0.8874, 0.5128), (0.9123, 0.4377)],
    "linear": [(0.5527, 1.4419), (0.7268, 0.9936), (0.8193, 0.7724), (0.8514, 0.6391)],
}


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
    tensorboard()
    mlflow()
    weights_and_biases()
    trainer_states()
