"""Fits the network that scores blocks. `select/network.rs` is its twin."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from corpus import Features, Floats, Model
from examples import Example

HIDDEN, SUMMARY, JOINED = 48, 12, 32
STEPS, BATCH_BLOCKS = 1500, 4096
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 0.006, 1.0, 0.2
# Guessing the page's type on the side makes the page's summary say more.
KINDS = ["article", "collection", "documentation", "forum", "listing", "news", "product", "service"]
KIND_WEIGHT = 0.1

# Each layer is a row of biases above a row of weights for each input.
Layers = dict[str, jax.Array]
Batch = dict[str, Any]


@dataclass(frozen=True)
class Lesson:
    example: Example
    # The page as the whole word lists describe it, then as lists that lack its language do, then
    # as lists that lack its class names do.
    views: Sequence[Features]


VIEW_CHANCES = [0.8, 0.13, 0.07]


def apply(layer: jax.Array, inputs: jax.Array) -> jax.Array:
    return inputs @ layer[1:] + layer[0]


def loss(layers: Layers, batch: Batch) -> jax.Array:
    hidden = jax.nn.relu(apply(layers["own"], batch["values"]))
    summary = apply(layers["summary"], hidden)
    weighted = jnp.pad(summary, ((0, 0), (0, 1)), constant_values=1) * batch["group_weights"]
    means = []
    for firsts in batch["groups"].T:
        sums = jax.ops.segment_sum(weighted, firsts, BATCH_BLOCKS)
        means.append((sums[:, :-1] / (sums[:, -1:] + 1e-6))[firsts])
    # An empty row parts each page from the next.
    present = summary * (batch["group_weights"] > 0)
    inputs = jnp.hstack([hidden, jnp.roll(present, 1, 0), jnp.roll(present, -1, 0), *means])
    logits = apply(layers["score"], jax.nn.relu(apply(layers["joined"], inputs)))
    wrong = optax.sigmoid_binary_cross_entropy(logits, batch["labels"])
    wrong_kind = optax.softmax_cross_entropy(apply(layers["kind"], means[-1]), batch["kinds"])
    return jnp.sum((wrong + KIND_WEIGHT * wrong_kind[:, None]) * batch["weights"]) / 16


def batches(
    lessons: Sequence[Lesson], mean: Floats, spread: Floats, random: np.random.Generator
) -> Iterator[Batch]:
    """Whole pages packed into tables of one size, without end."""
    widths = {
        "values": len(mean),
        "kinds": len(KINDS),
        "groups": lessons[0].views[0].groups.shape[1],
    }
    widths |= {"group_weights": 1, "labels": 1, "weights": 1}
    batch: Batch = {}
    start = BATCH_BLOCKS
    while True:
        for lesson in (lessons[index] for index in random.permutation(len(lessons))):
            view = lesson.views[random.choice(len(VIEW_CHANCES), p=VIEW_CHANCES)]
            count = min(len(view.values), BATCH_BLOCKS - 1)
            if start + count >= BATCH_BLOCKS:
                yield from [batch] if batch else []
                batch = {name: np.zeros((BATCH_BLOCKS, it), "f") for name, it in widths.items()}
                batch["groups"], start = batch["groups"].astype(np.int32), 0
            rows = slice(start, start + count)
            # Blocks of a page are much alike, so a feature is hidden from all of them or none.
            shown = (random.random(len(mean)) > DROPOUT) / (1 - DROPOUT)
            batch["values"][rows] = (view.values[:count] - mean) * (shown / spread).astype("f")
            batch["kinds"][rows] = [kind == lesson.example.page.genre for kind in KINDS]
            batch["groups"][rows] = view.groups[:count] + start
            batch["group_weights"][rows, 0] = view.group_weights[:count]
            batch["labels"][rows, 0] = lesson.example.labels[:count]
            batch["weights"][rows, 0] = lesson.example.weights[:count]
            start += count + 1


def fit_network(lessons: Sequence[Lesson]) -> Model:
    values = np.concatenate([it.views[0].values for it in lessons])
    mean, spread = values.mean(0, np.float64).astype("f"), values.std(0) + np.float32(0.1)
    random = np.random.default_rng(0)
    groups = lessons[0].views[0].groups.shape[1]
    shapes = {
        "own": (len(mean), HIDDEN),
        "summary": (HIDDEN, SUMMARY),
        "joined": (HIDDEN + (2 + groups) * SUMMARY, JOINED),
        "score": (JOINED, 1),
        "kind": (SUMMARY, len(KINDS)),
    }
    layers = {
        name: jnp.array(random.normal(0, 0.7 / inputs**0.5, (1 + inputs, outputs)), jnp.float32)
        for name, (inputs, outputs) in shapes.items()
    }
    rate = optax.linear_schedule(LEARNING_RATE, 0, STEPS)
    optimiser = optax.chain(
        optax.clip_by_global_norm(1), optax.adamw(rate, b2=0.99, weight_decay=WEIGHT_DECAY)
    )

    @jax.jit
    def step(layers: Layers, state: Any, batch: Batch) -> tuple[Layers, Any]:
        updates, state = optimiser.update(jax.grad(loss)(layers, batch), state, layers)
        return optax.apply_updates(layers, updates), state

    state = optimiser.init(layers)
    for batch in islice(batches(lessons, mean, spread, random), STEPS):
        layers, state = step(layers, state, batch)

    # The shipped network reads features as they are, so their scaling moves into its first layer.
    found = {name: np.array(it, np.float64) for name, it in layers.items() if name != "kind"}
    found["own"][1:] /= spread[:, None]
    found["own"][0] -= mean @ found["own"][1:].round(3)
    weights = {name: layer.round(3).ravel().tolist() for name, layer in found.items()}
    return {"features": lessons[0].views[0].names, **weights}
