"""Each kind of fault is reported, whatever the seed, and the same kernel without it is not."""

import os
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

from tests.gpu_simulator.checks.device import HEADER, Device, DeviceTest

PTX = Path("tests/gpu_simulator/checks/faults.ptx").read_text()

REPORTS = {
    "global_overrun": ("ILLEGAL_ADDRESS", "out-of-bounds access, at global.*\n.*thread 63"),
    "global_underrun": ("ILLEGAL_ADDRESS", "out-of-bounds access, at global.*\n.*thread 0"),
    "shared_overrun": ("ILLEGAL_ADDRESS", "out-of-bounds access, at shared"),
    "local_overrun": ("ILLEGAL_ADDRESS", "out-of-bounds access, at local"),
    "misaligned": ("MISALIGNED_ADDRESS", "misaligned access of 8 bytes"),
    "unwritten": (
        "LAUNCH_FAILED",
        r"read of unwritten memory.*\n  in kernel unwritten, block 1, thread 54\n"
        r"  at line \d+ of the PTX: ld.volatile.shared",
    ),
    "write_then_read": ("LAUNCH_FAILED", "race with a (read|write) by thread"),
    "read_then_write": ("LAUNCH_FAILED", "race with a read by thread (1|33),"),
    "half_warp_barriers": ("LAUNCH_FAILED", "race with a write by thread (16|48),"),
    "shuffle_is_no_barrier": ("LAUNCH_FAILED", "race with a write"),
    "different_values": ("LAUNCH_FAILED", "race with a write"),
    "neighbouring_bytes": ("LAUNCH_FAILED", "race with a write"),
    "atomic_then_read": ("LAUNCH_FAILED", "race with a write"),
    "wrong_group": ("LAUNCH_FAILED", "asynchronous copy that has not been waited for"),
    "barrier_in_a_branch": ("LAUNCH_FAILED", "divergent barrier: threads of warp 1 exited"),
    "two_barriers": ("LAUNCH_FAILED", "divergent barrier: threads of warp 1 wait at line"),
    "shuffle_against_barrier": ("LAUNCH_FAILED", "divergent barrier: lanes 0xffff"),
    "trapping": ("LAUNCH_FAILED", "trap\n.*thread 37"),
}


def launch(seed, name, *arguments, **sizes):
    with mock.patch.dict(os.environ, GRAPHCC_SIMULATOR_SEED=str(seed)), Device() as device:
        device.run(device.function(device.load(PTX), name), *arguments, **sizes)


class ReportsTest(DeviceTest):
    def test_faults(self):
        data = np.zeros(64, np.int32)
        for name, (result, report) in REPORTS.items():
            for seed in range(4):
                with self.subTest(name, seed=seed):
                    launch(seed, name, data, 0, grid=(3,), block=(64,))
                    with self.assert_fails(result, report):
                        launch(seed, name, data, 1, grid=(3,), block=(64,))

    def test_what_is_not_known_is_refused_even_if_it_never_runs(self):
        for code, report in {
            "sad.u32 %r, %r, %r, %r": "unknown instruction: sad.u32 %r, %r, %r, %r",
            "add.sat.s32 %r, %r, %r": "unknown instruction: add.sat.s32",
            "bar.sync 1, 64": "unknown instruction: bar.sync 1, 64",
            "mov.u32 %r, %clock": "unknown name '%clock'",
            "add.s64 %r, %r, %r": "too narrow|cannot hold",
            "add.s32 %r, %r": "too few operands",
            "neg.f32 %r, 0d3FF0000000000000": "a number of another type",
            "bra nowhere": "unknown label",
            "add.s32 %r %r": "expected ';'",
        }.items():
            failure = self.assert_fails("INVALID_PTX", f"line 5 of the PTX: .*({report})")
            with self.subTest(code), Device() as device, failure:
                device.load(f"{HEADER}.entry k() {{ .reg .b32 %r; ret;\n{code}; }}")

    def test_the_seed_decides_the_order_of_blocks_and_warps(self):
        def order(seed):
            arrivals = np.zeros(1 + 8 * 8, np.int32)
            launch(seed, "arrivals", arrivals, grid=(8,), block=(8 * 32,))
            return arrivals[1:]

        first, again, other = order(1), order(1), order(2)
        self.assertEqual(list(first), list(again))
        self.assertEqual(sorted(first), sorted(other))
        self.assertNotEqual(list(first // 100), list(other // 100))
        self.assertNotEqual(list(first % 100), list(other % 100))


if __name__ == "__main__":
    unittest.main()
