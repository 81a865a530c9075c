"""Bytecode that no producer would write is read within limits, or refused."""

import unittest
from collections.abc import Sequence

from tests.compiler.frontends.harness import FileTest

STRINGS = ["builtin", "vhlo", "module", "func_v1", "return_v1", "main", "function_type", "sym_name"]
STRINGS += ["arg_attrs", "res_attrs", "sym_visibility", ""]
MODULE, FUNCTION, RETURN = range(3)
ARRAY, DICTIONARY, STRING, TYPE, CALL_SITE, FUSED, NAME, UNKNOWN = 0, 1, 2, 6, 10, 12, 14, 15
HAS_ATTRIBUTES, HAS_OPERANDS, HAS_REGIONS = 1, 4, 16


def numbers(*values: int) -> bytes:
    return b"".join(b"\0" + value.to_bytes(8, "little") for value in values)


class File:
    """Version 3 of the format. Its function returns its argument, which is named "main"."""

    def __init__(self) -> None:
        self.attributes: list[bytes | str] = []
        self.unknown = self.add(UNKNOWN)
        self.name = self.string("main")

    def add(self, *fields: int) -> int:
        self.attributes.append(numbers(*fields))
        return len(self.attributes) - 1

    def text(self, text: str) -> int:
        self.attributes.append(text)
        return len(self.attributes) - 1

    def string(self, text: str) -> int:
        return self.add(STRING, STRINGS.index(text))

    def op(self, name: int, parts: int, fields: bytes, location: int = 0) -> bytes:
        return numbers(name) + bytes([parts]) + numbers(location) + fields

    def function(self, location: int, operand: int, use_orders: bytes) -> bytes:
        empty = self.add(ARRAY, 0)
        values = [self.add(TYPE, 2), self.name, empty, empty, self.string("")]
        pairs = zip(map(self.string, STRINGS[6:11]), values, strict=True)
        attributes = self.add(DICTIONARY, 5, *(index for pair in pairs for index in pair))
        named = self.add(NAME, self.name, location)
        body = numbers(1, 1, 1 << 1 | 1, 1, 1, named) + use_orders
        body += self.op(RETURN, HAS_OPERANDS, numbers(1, operand), location)
        return self.op(FUNCTION, HAS_ATTRIBUTES | HAS_REGIONS, numbers(attributes, 1 << 1) + body)

    def serialize(
        self,
        *,
        note: int = 0,
        location: int = 0,
        operand: int = 0,
        use_orders: bytes = b"\0",
        modules: int = 1,
        alignment: int = 1,
    ) -> bytes:
        notes = self.add(DICTIONARY, 1, self.text('"my.note"'), note)
        head = self.op(MODULE, HAS_ATTRIBUTES | HAS_REGIONS, numbers(notes, 1 << 1, 1, 0, 1 << 1))
        ops = numbers(1 << 1) + head * modules + self.function(location, operand, use_orders)
        types = [numbers(5), numbers(13, 0, 0), numbers(2, 1, 1, 1, 1)]  # f32, a tensor, a function
        entries: Sequence[bytes | str] = [*self.attributes, *types]
        data = [x if isinstance(x, bytes) else x.encode() + b"\0" for x in entries]
        sizes = [len(x) << 1 | isinstance(y, bytes) for x, y in zip(data, entries, strict=True)]
        strings = [text.encode() + b"\0" for text in STRINGS]
        sections = [
            numbers(len(strings), *map(len, reversed(strings))) + b"".join(strings),
            numbers(2, 0 << 1, 1 << 1) + numbers(0, 1, 2) + numbers(1, 2, 3, 4),
            b"".join(data),
            numbers(len(self.attributes), len(types), 0, len(sizes), *sizes),
            ops,
        ]
        content = b"ML\xefR\x07StableHLO_v1.0.0\0"
        for number, section in enumerate(sections):
            content += bytes([number | 0x80]) + numbers(len(section), alignment)
            content += b"\xcb" * (-len(content) % alignment) + section
        return content


class BytecodeTest(FileTest):
    def setUp(self) -> None:
        super().setUp()
        self.file = File()

    def check_read(self, content: bytes) -> None:
        flags = ["--emit", "stablehlo", "-o", "out.mlir"]
        self.graphcc("compile", self.write(content), *flags)
        self.assertIn('name = "main"', (self.folder / "out.mlir").read_text())

    def nest(self, depth: int, *head: int, copies: int = 1) -> int:
        inner = self.file.unknown
        for _ in range(depth):
            inner = self.file.add(*head, *[inner] * copies)
        return inner

    def test_aligned_sections(self) -> None:
        self.check_read(self.file.serialize(alignment=64))
        self.check_refused(File().serialize(alignment=24), "corrupt", "power of two")

    def test_the_order_of_uses_is_ignored(self) -> None:
        self.check_read(self.file.serialize(use_orders=b"\1" + numbers(2 << 1 | 1, 10**6, 0)))

    def test_a_deep_location_is_cut(self) -> None:
        self.check_read(self.file.serialize(location=self.nest(50_000, CALL_SITE, 0)))

    def test_a_doubling_location_is_cut(self) -> None:
        self.check_read(self.file.serialize(location=self.nest(200, CALL_SITE, copies=2)))
        self.check_read(self.file.serialize(location=self.nest(200, FUSED, 2, copies=2)))

    def test_deep_attributes(self) -> None:
        self.check_read(self.file.serialize(note=self.nest(900, ARRAY, 1)))
        self.check_refused(self.file.serialize(note=self.nest(50_000, ARRAY, 1)), "1000 deep")

    def test_depth_adds_up_through_shared_attributes(self) -> None:
        deepest = self.nest(1200, ARRAY, 1)
        shallow_first = self.file.add(ARRAY, 2, deepest - 600, deepest)
        self.check_refused(self.file.serialize(note=shallow_first), "1000 deep")

    def test_doubling_attributes(self) -> None:
        content = self.file.serialize(note=self.nest(60, ARRAY, 2, copies=2))
        self.check_refused(content, "stands for more than")

    def test_cycles(self) -> None:
        array = self.file.add(ARRAY, 1, len(self.file.attributes))
        self.check_refused(self.file.serialize(note=array), "corrupt", "contains itself")
        call = self.file.add(CALL_SITE, 0, len(self.file.attributes))
        self.check_refused(self.file.serialize(location=call), "corrupt", "contains itself")

    def test_vast_count(self) -> None:
        content = self.file.serialize(note=self.file.add(ARRAY, 2**60))
        self.check_refused(content, "corrupt", "more items than bytes")

    def test_text_has_its_limits(self) -> None:
        content = self.file.serialize(note=self.file.text("[" * 50_000))
        self.check_refused(content, "brackets are nested more than")

    def test_deep_regions(self) -> None:
        self.check_refused(self.file.serialize(modules=50_000), "regions are nested more than 500")

    def test_unknown_value(self) -> None:
        self.check_refused(self.file.serialize(operand=1), "corrupt", "out of range")


if __name__ == "__main__":
    unittest.main()
