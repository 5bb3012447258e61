"""`make bench`: time the algorithms, pages, build and explorers on this machine."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.timing import compare_algorithms

groups = sorted(path.stem for path in (Path(__file__).parent / "algorithms").glob("*.py"))
choices = {"": [*groups, "pages", "build", "explorers"], "algorithms": groups}
choices |= {name: [name] for name in choices[""]}
wanted, section_prefix = sys.argv[1:]
if wanted not in choices:
    sys.exit(f"There is no benchmark {wanted!r}. Set B to one of:{' '.join(choices)}")
if algorithms := [name for name in choices[wanted] if name in groups]:
    compare_algorithms([import_module(f"benchmarks.algorithms.{n}").cases for n in algorithms])
if "pages" in choices[wanted]:
    import_module("benchmarks.pages").compare_pages()
if "build" in choices[wanted]:
    import_module("benchmarks.build").compare_builds()
if "explorers" in choices[wanted]:
    import_module("benchmarks.explorers").compare_explorers(section_prefix)
