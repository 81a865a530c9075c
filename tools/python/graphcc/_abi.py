"""The generated header's structs, as far as this package uses them. See docs/c-interface.md."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_uint32,
    c_uint64,
    c_void_p,
)

# The names that NumPy and ml_dtypes give to each graphcc_type, which count from 1.
TYPE_NAMES = (
    *("bool", "int4", "int8", "int16", "int32", "int64"),
    *("uint4", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "bfloat16", "float32", "float64", "complex64", "complex128"),
    *("float8_e3m4", "float8_e4m3", "float8_e4m3fn", "float8_e4m3fnuz", "float8_e4m3b11fnuz"),
    *("float8_e5m2", "float8_e5m2fnuz", "float8_e8m0fnu"),
)

SKIP_CHECKSUM = 1


class Options(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("threads", c_int32),
        ("parallel_for", c_void_p),
        ("pool", c_void_p),
        ("stream", c_void_p),
        ("weights_path", c_char_p),
        ("weights", c_void_p),
        ("weights_bytes", c_uint64),
        ("weights_flags", c_uint64),
    )


class Tensor(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("type", c_int32),
        ("name", c_char_p),
        ("dimensions", POINTER(c_int64)),
        ("bytes", c_uint64),
        ("rank", c_int32),
        ("may_be_null", c_int32),
        ("paired_with", c_int32),
    )


class Signature(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("input_count", c_int32),
        ("output_count", c_int32),
        ("inputs", POINTER(POINTER(Tensor))),
        ("outputs", POINTER(POINTER(Tensor))),
    )


class Entry(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("workspace_alignment", c_uint32),
        ("workspace_bytes", c_uint64),
        ("name", c_char_p),
        ("signature", POINTER(Signature)),
        ("execute", c_void_p),
        ("invoke", CFUNCTYPE(c_int, c_void_p, POINTER(c_void_p), POINTER(c_void_p))),
    )


class ModelTable(Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("version", c_uint32),
        ("name", c_char_p),
        ("entry_count", c_int32),
        ("entries", POINTER(POINTER(Entry))),
        ("status_message", CFUNCTYPE(c_char_p, c_int)),
        ("create", CFUNCTYPE(c_int, POINTER(Options), POINTER(c_void_p))),
        ("destroy", CFUNCTYPE(None, c_void_p)),
        ("error", CFUNCTYPE(c_char_p, c_void_p)),
        ("state_bytes", c_uint64),
        ("state_alignment", c_uint32),
        ("initialize_state", c_void_p),
        ("reset", CFUNCTYPE(c_int, c_void_p)),
        ("set_stream", c_void_p),
        ("synchronize", c_void_p),
        ("weights_file", c_char_p),
    )

    def has(self, field: str) -> bool:
        """An older object's table ends earlier."""
        return getattr(type(self), field).offset < self.struct_size and bool(getattr(self, field))
