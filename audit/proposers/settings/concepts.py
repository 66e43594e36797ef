"""The settings that papers and code spell differently but mean alike."""

from functools import cache

from holdsup.audit.words import meaning_of

#: Each concept's spellings, as sets of tokens. The first concept that fits a name is its concept.
_SPELLINGS = {
    "warm-up": "warmup, warm up",
    "interval": "every, interval, frequency, freq",
    "weight decay": "weight decay, wd",
    "learning rate": "learn rate, lr, eta, step size",
    "batch size": "batch size, bs, bsz, batchsize, minibatch size",
    "dropout": "dropout",
    "momentum": "momentum",
    "temperature": "temperature, tau",
    "epochs": "epoch",
    "timesteps": "timestep",
    "steps": "step, iteration, update",
    "repeats": (
        "n seed, number seed, n run, number run, independent run, trial, repeat, repetition, replicate"
    ),
    "seed": "seed",
    "episodes": "episode, rollout",
    "heads": "head, nhead",
    "context length": "context length, block size, seq len, sequence length, max length",
    "width": "dim, dimension, dimensional, embd, hidden size, unit, width, d model, channel",
    "layers": "layer, depth",
    "decay": "decay, beta, ema",
    "threshold": "threshold, epsilon, eps",
    "lambda": "lambda, lam, lamb, lmbda",
    "data size": "sample, point, example, n, size",
}
_CONCEPTS = [
    (concept, frozenset(s.split())) for concept, text in _SPELLINGS.items() for s in text.split(", ")
]

#: `best_epoch` says where a run got to, not how it was set up.
_OUTCOMES = meaning_of("best current stopped")
#: A run has few values of these, and they are nearly always written out. So a missing one is a finding.
ALWAYS_WRITTEN = frozenset({"learning rate", "batch size", "weight decay", "dropout", "momentum", "epochs"})
OPTIMISERS = ("AdamW", "Adam", "SGD", "RMSprop", "Adagrad", "Adadelta", "Adafactor", "LBFGS", "Lion", "LAMB")
#: Library classes that make an optimiser themselves, unless told otherwise.
DEFAULT_OPTIMISERS = {
    "AdamW": ("TrainingArguments", "Seq2SeqTrainingArguments", "SFTConfig", "DPOConfig", "GRPOConfig"),
    "Adam": ("MLPClassifier", "MLPRegressor", "PPO", "SAC", "DQN"),
}


@cache
def concept_of(name: str) -> str | None:
    words = meaning_of(name)
    if words & _OUTCOMES and not words & {"rate", "lr"}:
        return None
    return next((concept for concept, tokens in _CONCEPTS if tokens <= words), None)


@cache
def qualifiers_of(name: str) -> frozenset[str]:
    """The words of a name beyond those of its concept."""
    concept = concept_of(name)
    return meaning_of(name).difference(*(tokens for other, tokens in _CONCEPTS if other == concept))
