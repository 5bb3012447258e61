from mlnotes.widgets import show


def brief(x):
    """Double it.

    >>> brief(1)
    2

    >>> brief(2)
    4
    """
    return 2 * x


def fuller(x):
    """Halve it.

    >>> fuller(1)
    0.5

    Mind the odd ones.
    """
    return x / 2


def test_a_listing_is_the_source_without_its_examples(monkeypatch):
    shown = []
    monkeypatch.setattr(show, "display", shown.append)
    show.show_source(brief, fuller)
    assert shown[0].data.split("\n", 2)[2] == (
        'def brief(x):\n    """Double it."""\n    return 2 * x\n\n\n'
        'def fuller(x):\n    """Halve it.\n\n    Mind the odd ones.\n    """\n    return x / 2\n```'
    )
