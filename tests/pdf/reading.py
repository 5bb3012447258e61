"""Reading a finished PDF as a viewer would."""

import re
from functools import cached_property
from typing import NamedTuple

from pypdf import PdfReader

_FOOTER = 55  # points
_OPERATOR = re.compile(
    rb"(?ms)^(?:(?P<save>q)|(?P<restore>Q)|BT(?P<text>.*?)^ET"
    rb"|\S+ \S+ \S+ (?P<scale>\S+) \S+ (?P<shift>\S+) cm)$"
)


class Place(NamedTuple):
    page: int  # from 1, as a viewer counts
    top: float


def squeezed(text):
    return re.sub(r"\s", "", text)


def _characters(font):
    """The text that each glyph stands for, by its code in hexadecimal."""
    table = font["/ToUnicode"].get_data().partition(b"endcodespacerange")[2]
    found = {}
    for first, last, text in re.findall(rb"<(\w+)> (?:<(\w+)> )?<(\w+)>", table):
        for step, code in enumerate(range(int(first, 16), int(last or first, 16) + 1)):
            shifted = (int(text, 16) + step).to_bytes(len(text) // 2)
            found[b"%0*X" % (len(first), code)] = shifted.decode("utf-16-be")
    return found


class Pdf:
    def __init__(self, path):
        self.reader, self._runs, self._fonts = PdfReader(path), {}, {}
        self.length = len(self.reader.pages)

    def runs(self, number):
        """The height and the text of each run of words on a page."""
        if number not in self._runs:
            self._runs[number] = list(self._read(self.reader.pages[number - 1]))
        return self._runs[number]

    def _read(self, page):
        # Only for upright text as Chromium writes it. pypdf's reader takes a minute on the book.
        states = [(1.0, 0.0)]  # the vertical scale and shift
        for found in _OPERATOR.finditer(page.get_contents().get_data()):
            scale, shift = states[-1]
            if found["save"]:
                states.append(states[-1])
            elif found["restore"]:
                states.pop()
            elif found["scale"]:
                states[-1] = scale * float(found["scale"]), shift + scale * float(found["shift"])
            elif height := re.search(rb"(\S+) Tm", found["text"]):
                text = ""
                for name, glyphs in re.findall(rb"(/F\d+) |<(\w+)> Tj", found["text"]):
                    if name:
                        font = self._font(page["/Resources"]["/Font"].raw_get(name.decode()))
                    width = len(next(iter(font)))
                    codes = (glyphs[i : i + width] for i in range(0, len(glyphs), width))
                    text += "".join(font.get(code, "?") for code in codes)
                yield shift + scale * float(height[1]), squeezed(text)

    def _font(self, reference):
        if reference.idnum not in self._fonts:
            self._fonts[reference.idnum] = _characters(reference.get_object())
        return self._fonts[reference.idnum]

    def text(self, first, last=None):
        """The text of these pages, without spaces or footers."""
        numbers = range(first, (last or first) + 1)
        return "".join(text for n in numbers for height, text in self.runs(n) if height > _FOOTER)

    def footer(self, number):
        return "".join(text for height, text in self.runs(number) if height <= _FOOTER)

    def text_at(self, place, depth=40):
        """What a viewer shows in its first `depth` points on going there."""
        runs, bottom = self.runs(place.page), max(place.top - depth, _FOOTER)
        return "".join(text for height, text in runs if bottom < height < place.top)

    @cached_property
    def bookmarks(self):
        """The level, title and place of each."""

        def walk(items, level):
            for item in items:
                if isinstance(item, list):
                    yield from walk(item, level + 1)
                else:
                    number = self.reader.get_destination_page_number(item) + 1
                    yield level, item.title, Place(number, item.top)

        return list(walk(self.reader.outline, 0))

    def links(self, number):
        """Where the links on a page lead: each a web address or a place."""
        links = (link.get_object() for link in self.reader.pages[number - 1].annotations or [])
        return [
            link["/A"]["/URI"] if "/A" in link else self._place(link["/Dest"]) for link in links
        ]

    def _place(self, destination):
        return Place(self.reader.get_page_number(destination[0].get_object()) + 1, destination[3])
