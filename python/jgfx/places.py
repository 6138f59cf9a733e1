"""Points in a replay, and what can be read at each."""
from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Iterable, Iterator

import numpy

from .answers import Answer, Reply
from .arrays import Array, Mesh, read_column, read_mesh
from .session import Session

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

PAGE_ROWS = 65536


def read_table(pages: Iterable[Reply]) -> dict[str, Array]:
    """Reads a page at a time, since its JSON takes far more room than its arrays."""
    parts: dict[str, list[Array]] = {}
    for page in pages:
        if page.get("is_record", False):
            for row in page.rows:
                values = row.values[0]
                parts[row.name] = [read_column([values], len(values or [None]), row.type)[0]]
            continue
        for index, column in enumerate(page.columns):
            name = column.name
            if not name or name in [other.name for other in page.columns[:index]]:
                name = f"{name}#{index}"
            parts.setdefault(name, []).append(read_column(
                [row.values[index] for row in page.rows], column.components, column.type))
    return {name: arrays[0] if len(arrays) == 1 else numpy.concatenate(arrays)
            for name, arrays in parts.items()}


class Place:
    """Just after a call or a draw, or at a frame's end. `place` has the fields that say so."""

    def __init__(self, session: Session, **place: int) -> None:
        self._session = session
        self.place = place

    def query(self, name: str, /, **fields: Any) -> Reply:
        """Asks any query about this place."""
        return self._session.query(name, {**self.place, **fields})

    def image(self, attachment: str | None = None, **fields: Any) -> Array:
        """A render target: color0 and so on, depth or stencil. By default it is the first.

        The array is indexed [y, x, channel], or [y, x] if there is one channel. The top row comes
        first, so GL's row 0 is the last. Eight-bit colour is uint8, integers and stencil are int32
        or uint32, and all else is float32. `fields` are more of those of the image query.
        """
        return self.query("image", attachment=attachment, **fields).to_array()

    def texture(self, name: int, level: int | None = None, layer: int | None = None,
                **fields: Any) -> Array:
        """One image of a texture, by the program's name for it, in the same form."""
        return self.image(texture=name, level=level, layer=layer, **fields)

    def renderbuffer(self, name: int, sample: int | None = None) -> Array:
        return self.image(renderbuffer=name, sample=sample)

    def buffer(self, name: int, dtype: DTypeLike = numpy.uint8, offset: int = 0,
               size: int | None = None) -> Array:
        """A buffer's contents as any of NumPy's types. `offset` and `size` count bytes."""
        payload = self.query("buffer", buffer=name, offset=offset, size=size).payload
        return numpy.frombuffer(payload, dtype) if payload else numpy.empty(0, dtype)

    def table(self, name: int, layout: str | None = None, **fields: Any) -> dict[str, Array]:
        """A buffer's columns, or a block's members, by name. `layout` is as for jgfx buffer --as,
        and by default the first that the draw gives the buffer."""
        request = {**self.place, "buffer": name, "layout": layout, **fields}
        return read_table([self._session.query("buffer_table", request)] if "count" in fields else
                          self._session.pages("buffer_table", {**request, "count": PAGE_ROWS}))

    def state(self) -> Reply:
        return self.query("state")

    def resources(self) -> Reply:
        """Lists the textures, renderbuffers and buffers."""
        return self.query("resources")

    def shader(self, stage: str = "fragment") -> str:
        return str(self.query("shader", stage=stage).source)

    def pixel(self, x: int, y: int, **fields: Any) -> Reply:
        """The history of `image()[y, x]` up to here: its `events` are the calls that touched it."""
        return self.query("pixel", x=x, y=y, **fields)

    def __repr__(self) -> str:
        return "<" + ", ".join(f"{field} {value}" for field, value in self.place.items()) + ">"


class Draw(Place):
    """A draw, clear, blit or dispatch. `fields` has all that the draws query says of it."""

    def __init__(self, session: Session, frame: Frame, fields: Answer) -> None:
        super().__init__(session, frame=frame.number, draw=fields.draw)
        self.frame = frame
        self.fields = fields
        self.number: int = fields.draw
        self.call: int = fields.call
        self.kind: str = fields.kind
        self.text: str = fields.text
        self.groups: list[str] = fields.groups

    def mesh(self, side: str = "before", position: str | None = None) -> Mesh:
        """The shape "before" or "after" the vertex shader, or as later stages "generated" it.
        `position` names the input or output to take, in place of the likeliest."""
        shape = self.query("mesh_shape", side=side, position=position)
        return read_mesh(shape.payload, shape.points, shape.primitives, shape.corners)

    def vertices(self, side: str = "before", instance: int | None = None) -> dict[str, Array]:
        """Each input or output by name, with a row for each vertex, instance after instance."""
        return read_table(self._session.pages(
            "mesh", {**self.place, "side": side, "instance": instance, "count": PAGE_ROWS}))

    def __repr__(self) -> str:
        return f"<frame {self.frame.number}, draw {self.number}: {self.text}>"


class Frame(Place):
    """A frame, and as a place its end. `fields` has all that the info query says of it."""

    def __init__(self, session: Session, fields: Answer) -> None:
        super().__init__(session, frame=fields.frame)
        self.fields = fields
        self.number: int = fields.frame

    @cached_property
    def draws(self) -> list[Draw]:
        return [Draw(self._session, self, fields) for fields in self.query("draws").draws]

    def calls(self, **fields: Any) -> Iterator[Answer]:
        for page in self._session.pages("calls", {**self.place, **fields}):
            yield from page.calls

    def picture(self, device: bool = False) -> Array:
        """What the frame showed in replay, or on the device, in the form of `image`."""
        return self.query("picture", device=device).to_array()

    def check(self, tolerance: int = 0) -> Answer:
        """Compares the replay with the device. See the answer's `passes` and `verdict`."""
        compared: Answer = self.query("check", tolerance=tolerance).frames[0]
        return compared
