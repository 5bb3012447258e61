"""The built site as one PDF, printed by Chromium."""

from io import BytesIO
from pathlib import Path

from book._ext.pages import BookError
from tools import chromium
from tools.pdf.binding import bind
from tools.pdf.contents import batches, front_matter, read_parts
from tools.pdf.press import Press, Printed


def print_book(site: Path, target: Path) -> None:
    """Write the PDF, whole or not at all. The site is only read."""
    parts = read_parts(site)
    queue = [[front_matter(parts)], *batches(parts)]
    printed: list[Printed] = []
    numbers: dict[str, int] = {}
    with chromium.launch() as browser:
        press = Press(browser, site, [page.slug for batch in queue for page in batch])
        for batch in queue:
            first = printed[-1].numbers.stop if printed else 1
            printed.append(press.print(batch, first, numbers))
            numbers |= {name: place.page for name, place in printed[-1].places.items()}
            if len(batch) > 1:
                print(f"printed as far as page {printed[-1].numbers[-1]}", flush=True)
        # The contents and the parts' openings name pages that had not been printed yet.
        for index, (batch, draft) in enumerate(zip(queue, printed, strict=True)):
            if draft.lacks_numbers:
                printed[index] = press.print(batch, draft.numbers.start, numbers)
                if printed[index].numbers != draft.numbers:
                    raise BookError(f"Page numbers change the length of {batch[0].title!r}")

    whole = BytesIO()
    bind(printed, parts).write(whole)
    unfinished = target.with_suffix(".unfinished")
    try:
        unfinished.write_bytes(whole.getvalue())
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
