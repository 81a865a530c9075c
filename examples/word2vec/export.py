"""Writes step.mlir: one step of word2vec's skip-gram training, with negative sampling.

Only this script needs JAX, and the ops.py that build.sh writes. Its result is checked in.
"""

import importlib
import pathlib

import jax
import jax.numpy as jnp

ops = importlib.import_module("ops")

WORDS = 10_000
WIDTH = 64
BATCH = 64
PATH_BYTES = 1024


def pair_loss(center: jax.Array, others: jax.Array) -> jax.Array:
    """The first of `others` is a true neighbour of `center`, and the rest are noise."""
    scores = others @ center
    return jax.nn.softplus(-scores[0]) + jnp.sum(jax.nn.softplus(scores[1:]))


def step(
    embeddings: jax.Array, weights: jax.Array, path: jax.Array, rate: jax.Array
) -> dict[str, jax.Array]:
    centers, contexts, negatives = ops.Skipgram(path, words=WORDS, batch=BATCH)
    others = jnp.concatenate([contexts[:, None], negatives], axis=1)
    # Only the rows in the batch have a gradient, so only they are updated.
    with_gradients = jax.vmap(jax.value_and_grad(pair_loss, argnums=(0, 1)))
    losses, (d_centers, d_others) = with_gradients(embeddings[centers], weights[others])
    return {
        "embeddings": embeddings.at[centers].add(-rate * d_centers),
        "weights": weights.at[others].add(-rate * d_others),
        "loss": jnp.mean(losses),
    }


def main() -> None:
    table = jax.ShapeDtypeStruct((WORDS, WIDTH), jnp.float32)
    path = jax.ShapeDtypeStruct((PATH_BYTES,), jnp.uint8)
    rate = jax.ShapeDtypeStruct((), jnp.float32)
    # Debug information carries the arguments' names. Its tracebacks would only fill the file.
    jax.config.update("jax_traceback_in_locations_limit", 0)
    lowered = jax.jit(step, donate_argnums=(0, 1)).lower(table, table, path, rate)
    pathlib.Path(__file__).with_name("step.mlir").write_text(lowered.as_text(debug_info=True))


if __name__ == "__main__":
    main()
