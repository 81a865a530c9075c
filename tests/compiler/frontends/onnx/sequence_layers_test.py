"""Attention and recurrent networks."""

import unittest

import numpy as np

from tests.compiler.frontends.onnx.harness import Array
from tests.compiler.frontends.onnx.layers import LayerTest, floats, noise, softmax


def attend(q: Array, k: Array, v: Array, visible: Array) -> Array:
    k, v = (x.repeat(q.shape[1] // x.shape[1], 1) for x in (k, v))
    return softmax(np.where(visible, q @ k.swapaxes(2, 3) / np.sqrt(q.shape[3]), -np.inf)) @ v


def pack_heads(x: Array) -> Array:
    return x.swapaxes(1, 2).reshape(x.shape[0], x.shape[2], -1)


def sigmoid(x: Array) -> Array:
    return floats(1 / (1 + np.exp(-x)))


class AttentionTest(LayerTest):
    def test_grouped_causal_heads_after_a_cache(self) -> None:
        q, k, v = noise(2, 6, 2, 4), noise(2, 2, 5, 4), noise(2, 2, 5, 3)
        fresh = [pack_heads(x) for x in (q, k[:, :, 3:], v[:, :, 3:])]
        self.check_layer(
            "Attention<is_causal = 1, q_num_heads = 6, kv_num_heads = 2>",
            [*fresh, None, k[:, :, :3], v[:, :, :3]],
            [pack_heads(attend(q, k, v, np.tri(2, 5, 3, bool))), k, v],
            opset=23,
        )

    def test_a_query_that_sees_no_key_gives_zeros(self) -> None:
        q, k, v = noise(1, 1, 2, 4), noise(1, 1, 5, 4), noise(1, 1, 5, 3)
        y = attend(q, k, v, np.arange(5) == 1)
        y[:, :, 0] = 0
        mask = np.array([[False, False, True], [False, True, True]])
        self.check_layer("Attention", [q, k, v, mask, None, None, np.array([2])], [y], opset=24)

    def test_a_window_of_one_key_gives_its_value(self) -> None:
        q, k, v = (noise(1, 2, 3, 4, seed=seed) for seed in range(3))
        op = "Attention<left_window_size = 0, right_window_size = 0>"
        self.check_layer(op, [q, k, v], [v], opset=25)

    def test_gated_delta_rule(self) -> None:
        q, k, v, decay, beta = (noise(1, 3, size, seed=i) for i, size in enumerate([4, 4, 2, 1, 1]))
        state, rows = np.zeros((4, 2), np.float32), []
        for t in range(3):
            state *= np.exp(decay[0, t])
            state += np.outer(k[0, t], beta[0, t] * (v[0, t] - k[0, t] @ state))
            rows.append(q[0, t] @ state / 2)
        self.check_layer(
            "LinearAttention<q_num_heads = 1, kv_num_heads = 1>",
            [q, k, v, None, decay, beta],
            [floats([rows]), state[None, None]],
            opset=27,
        )

    def test_heads_must_agree(self) -> None:
        keys = noise(1, 2, 5, 4)
        self.check_layer_refused("Attention", [noise(1, 3, 5, 4), keys, keys], "do not agree", 23)


class RecurrentTest(LayerTest):
    def test_each_direction_keeps_to_a_sequences_length(self) -> None:
        x = floats([[[1], [2], [4]], [[10], [20], [40]]])
        ones = np.ones((2, 1, 1), np.float32)
        y = floats([[[1, 7], [3, 6], [7, 4]], [[10, 30], [30, 20], [0, 0]]])
        self.check_layer(
            'RNN<direction = "bidirectional", layout = 1, activations = ["Relu", "Relu"]>',
            [x, ones, ones, None, np.array([3, 2], np.int32)],
            [y[..., None], floats([[[7], [7]], [[30], [30]]])],
        )

    def test_gru(self) -> None:
        x, w, r, bias = noise(4, 2, 5), noise(1, 9, 5), noise(1, 9, 3), noise(1, 18)
        for resets_last in (0, 1):
            h, steps = np.zeros((2, 3), np.float32), []
            for row in x:
                given, recurrent = row @ w[0].T + bias[0, :9], h @ r[0].T + bias[0, 9:]
                update, reset, _ = np.split(sigmoid(given + recurrent), 3, 1)
                memory = (reset * h) @ r[0, 6:].T + bias[0, 15:]
                memory = reset * recurrent[:, 6:] if resets_last else memory
                h = (1 - update) * np.tanh(given[:, 6:] + memory) + update * h
                steps.append([h])
            op = f"GRU<linear_before_reset = {resets_last}>"
            self.check_layer(op, [x, w, r, bias], [floats(steps), h[None]])

    def test_lstm_with_peepholes(self) -> None:
        x, w, r, peepholes = noise(4, 2, 5), noise(1, 12, 5), noise(1, 12, 3), noise(3, 3)
        h, c, steps = noise(2, 3), noise(2, 3, seed=1), []
        inputs = [x, w, r, None, None, h[None], c[None], peepholes.reshape(1, 9)]
        for row in x:
            i, o, f, g = np.split(row @ w[0].T + h @ r[0].T, 4, 1)
            c = sigmoid(f + peepholes[2] * c) * c + sigmoid(i + peepholes[0] * c) * np.tanh(g)
            h = sigmoid(o + peepholes[1] * c) * np.tanh(c)
            steps.append([h])
        self.check_layer("LSTM<hidden_size = 3>", inputs, [floats(steps), h[None], c[None]])

    def test_refusals(self) -> None:
        inputs: list[Array | None] = [noise(4, 2, 5), noise(1, 3, 5), noise(1, 3, 3)]
        self.check_layer_refused("GRU", inputs, "needs the shape [1, 9, 5] for input 'W'")
        self.check_layer_refused('RNN<activations = ["Gelu"]>', inputs, "activation 'Gelu'")


if __name__ == "__main__":
    unittest.main()
