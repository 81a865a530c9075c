"""Runs kernels through whichever libcuda.so.1 is found: the simulator's, or a real GPU's."""

import contextlib
import ctypes
import os
import tempfile
import unittest
from ctypes import byref, c_char_p, c_size_t, c_uint64, c_void_p

import numpy as np

HEADER = ".version 8.1\n.target sm_80\n.address_size 64\n"


class DriverError(Exception):
    pass


class Device:
    """The primary context. Leaving it destroys it, and with it any fault."""

    def __enter__(self):
        self._driver = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        self.call("cuCtxPushCurrent_v2", self.new("cuDevicePrimaryCtxRetain", 0))
        return self

    def __exit__(self, *_):
        self.call("cuCtxPopCurrent_v2", byref(c_void_p()))
        self.call("cuDevicePrimaryCtxRelease_v2", 0)

    def call(self, name, *arguments):
        if result := getattr(self._driver, name)(*arguments):
            text = c_char_p()
            self._driver.cuGetErrorName(result, byref(text))
            raise DriverError(text.value.decode())

    def new(self, name, *arguments):
        """For a call whose first argument receives a handle."""
        handle = c_void_p()
        self.call(name, byref(handle), *arguments)
        return handle

    def load(self, ptx):
        return self.new("cuModuleLoadData", ptx.encode())

    def function(self, module, name):
        return self.new("cuModuleGetFunction", module, name.encode())

    def upload(self, array):
        address = self.new("cuMemAlloc_v2", c_size_t(array.nbytes))
        self.call("cuMemcpyHtoD_v2", address, array.tobytes(), c_size_t(array.nbytes))
        return address

    def download(self, address, array):
        assert array.flags.c_contiguous
        self.call("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), address, c_size_t(array.nbytes))

    def run(self, function, *arguments, grid=(1,), block=(32,), shared=0):
        """Arrays are passed as pointers, and copied back. The other arguments are integers."""
        values = [self.upload(x) if isinstance(x, np.ndarray) else c_uint64(x) for x in arguments]
        pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
        sizes = (*grid, 1, 1)[:3] + (*block, 1, 1)[:3]
        self.call("cuLaunchKernel", function, *sizes, shared, None, pointers, None)
        self.call("cuCtxSynchronize")
        for value, array in zip(values, arguments, strict=True):
            if isinstance(array, np.ndarray):
                self.download(value, array)


class DeviceTest(unittest.TestCase):
    @contextlib.contextmanager
    def assert_fails(self, result, report="^$"):
        """A call must give CUDA_ERROR_`result`, and the pattern `report` must match stderr."""
        with tempfile.TemporaryFile("w+") as file:
            stderr = os.dup(2)
            os.dup2(file.fileno(), 2)
            try:
                with self.assertRaisesRegex(DriverError, f"^CUDA_ERROR_{result}$"):
                    yield
            finally:
                os.dup2(stderr, 2)
                os.close(stderr)
            file.seek(0)
            self.assertRegex(file.read(), report)
