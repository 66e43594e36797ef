"""The wire format of Protocol Buffers. A few fields do not warrant installing the trackers."""

from collections.abc import Iterator


class Message:
    """Fields by their numbers. Raises `ValueError` for bytes that are no message."""

    def __init__(self, data: bytes) -> None:
        self._fields = list(_fields(data))

    def integer(self, number: int) -> int:
        return next((value for n, value in self._fields if n == number and isinstance(value, int)), 0)

    def every(self, number: int) -> list[bytes]:
        return [value for n, value in self._fields if n == number and isinstance(value, bytes)]

    def data(self, number: int) -> bytes:
        return b"".join(self.every(number))

    def text(self, number: int) -> str:
        return self.data(number).decode(errors="replace")

    def inner(self, number: int) -> "Message":
        return Message(self.data(number))


def _fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    position = 0
    while position < len(data):
        key, position = _varint(data, position)
        number, kind = divmod(key, 8)
        if kind == 0:
            value, position = _varint(data, position)
            yield number, value
            continue
        size, position = (
            _varint(data, position) if kind == 2 else ({1: 8, 5: 4}.get(kind, len(data)), position)
        )
        if position + size > len(data):
            raise ValueError("a field runs past the end of its message")
        yield number, data[position : position + size]
        position += size


def _varint(data: bytes, position: int) -> tuple[int, int]:
    value = 0
    for count, byte in enumerate(data[position : position + 10]):
        value |= (byte & 0x7F) << (7 * count)
        if byte < 0x80:
            return value, position + count + 1
    raise ValueError("a number has no end")
