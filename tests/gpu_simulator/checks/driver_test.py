"""The calls refuse what the real driver refuses."""

import ctypes
import unittest
from ctypes import byref, c_size_t, c_void_p

import numpy as np

from tests.gpu_simulator.checks.device import HEADER, Device, DeviceTest

STORE = f"""{HEADER} .entry store(.param .u64 to) .maxntid 64 {{
    .reg .b64 %to; ld.param.u64 %to, [to]; st.global.u32 [%to], 7; }}"""


class DriverTest(DeviceTest):
    def setUp(self):
        self.device = self.enterContext(Device())
        self.store = self.device.function(self.device.load(STORE), "store")
        self.word = np.zeros(1, np.int32)

    def test_a_call_needs_a_current_context(self):
        context = self.device.new("cuCtxPopCurrent_v2")
        with self.assert_fails("INVALID_CONTEXT"):
            self.device.upload(self.word)
        self.device.call("cuCtxPushCurrent_v2", context)

    def test_images(self):
        with self.assert_fails("NO_BINARY_FOR_GPU"):
            self.device.load("\x7fELF")
        with self.assert_fails("INVALID_PTX", "is for sm_90, but the device is sm_80"):
            self.device.load(STORE.replace("sm_80", "sm_90"))
        with self.assert_fails("NOT_FOUND"):
            self.device.function(self.device.load(STORE), "load")

    def test_limits_of_a_launch(self):
        for report, sizes in [
            ("grid is empty", {"grid": (0,)}),
            ("grid is empty or too large", {"grid": (1, 65536)}),
            ("block is empty or too large", {"block": (33, 32)}),
            ("exceeds .maxntid", {"block": (65,)}),
            ("too much dynamic shared memory", {"shared": 49153}),
        ]:
            with self.assert_fails("INVALID_VALUE", report):
                self.device.run(self.store, self.word, **sizes)
        with self.assert_fails("INVALID_VALUE"):
            self.device.call("cuFuncSetAttribute", self.store, 8, 164 << 10)
        self.device.call("cuFuncSetAttribute", self.store, 8, 49153)
        self.device.run(self.store, self.word, shared=49153)
        self.assertEqual(self.word[0], 7)

    def test_memory_starts_poisoned_and_has_an_end(self):
        address = self.device.new("cuMemAlloc_v2", c_size_t(4))
        self.device.download(address, self.word)
        self.assertTrue(np.isnan(self.word.view(np.float32)[0]))
        with self.assert_fails("INVALID_VALUE", "not in one allocation"):
            self.device.download(address, np.zeros(5, np.int8))

    def test_a_use_after_free_ruins_the_context(self):
        address = self.device.upload(self.word)
        self.device.call("cuMemFree_v2", address)
        self.device.upload(self.word)
        with self.assert_fails("ILLEGAL_ADDRESS", "out-of-bounds"):
            self.device.run(self.store, address.value)
        with self.assert_fails("ILLEGAL_ADDRESS"):
            self.device.upload(self.word)

    def test_a_wait_ruins_a_capture(self):
        stream = self.device.new("cuStreamCreate", 1)
        self.device.call("cuStreamBeginCapture_v2", stream, 0)
        with self.assert_fails("STREAM_CAPTURE_UNSUPPORTED"):
            self.device.call("cuStreamSynchronize", stream)
        with self.assert_fails("STREAM_CAPTURE_INVALIDATED"):
            self.device.call("cuStreamEndCapture", stream, byref(c_void_p()))

    def test_a_captured_launch_keeps_its_parameters_and_runs_with_the_graph(self):
        stream, graph = self.device.new("cuStreamCreate", 1), c_void_p()
        address = self.device.upload(self.word)
        parameter = c_void_p(address.value)
        self.device.call("cuStreamBeginCapture_v2", stream, 0)
        pointers = byref(ctypes.pointer(parameter))
        self.device.call("cuLaunchKernel", self.store, *[1] * 6, 0, stream, pointers, None)
        parameter.value = 0
        self.device.call("cuStreamEndCapture", stream, byref(graph))
        executable = self.device.new("cuGraphInstantiateWithFlags", graph, c_size_t(0))
        self.device.call("cuGraphDestroy", graph)
        self.device.download(address, self.word)
        self.assertEqual(self.word[0], 0)
        self.device.call("cuGraphLaunch", executable, stream)
        self.device.call("cuStreamSynchronize", stream)
        self.device.download(address, self.word)
        self.assertEqual(self.word[0], 7)

    def test_a_destroyed_handle_is_refused(self):
        stream = self.device.new("cuStreamCreate", 0)
        self.device.call("cuStreamDestroy_v2", stream)
        with self.assert_fails("INVALID_HANDLE"):
            self.device.call("cuStreamSynchronize", stream)


if __name__ == "__main__":
    unittest.main()
