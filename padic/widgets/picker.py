"""An upload button for files of any usual size."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from padic.inquiry import UPLOAD_MEGABYTES, Upload


class Picker(anywidget.AnyWidget):
    """An upload button that hands each file to `take`, even the same one again.

    ipywidgets' own sends a file as one message. At over 10 MB Jupyter then cuts the connection,
    and every control that was in use falls silent. So `picker.js` sends pieces.
    """

    _esm = Path(__file__).with_suffix(".js")
    text = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int(UPLOAD_MEGABYTES * 10**6).tag(sync=True)

    def __init__(self, label: str, take: Callable[[Upload], None]) -> None:
        super().__init__(text=label)
        self.label, self.take, self._content = label, take, bytearray()
        self.on_msg(self._receive)

    def _receive(self, _: Any, piece: dict[str, Any], buffers: list[memoryview]) -> None:
        if piece["start"] == 0:
            self._content = bytearray()
        self._content += b"".join(buffers)
        if not piece["last"]:
            self.text = f"{self.label}: {len(self._content) / piece['size']:.0%}"
            return
        content, self._content, self.text = bytes(self._content), bytearray(), self.label
        self.take(Upload(piece["name"], content if len(content) == piece["size"] else None))
