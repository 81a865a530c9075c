"""Writes Protobuf's binary format. A field is one number, or else its parts end to end."""


def varint(number: int) -> bytes:
    number %= 2**64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def field(number: int, *parts: int | str | bytes) -> bytes:
    if len(parts) == 1 and isinstance(parts[0], int):
        return varint(number << 3) + varint(parts[0])
    payload = b"".join(
        varint(part) if isinstance(part, int) else part.encode() if isinstance(part, str) else part
        for part in parts
    )
    return varint(number << 3 | 2) + varint(len(payload)) + payload
