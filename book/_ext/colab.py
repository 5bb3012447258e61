"""The code of the cell that installs mlnotes on Colab."""

# The call's line has no spaces, so that ruff lets it be as long as the repository's name needs.
COLAB_SET_UP = """\
# @title Install mlnotes on Colab (elsewhere this cell does nothing)
def _set_up_colab(source):
    import subprocess
    import sys
    from importlib import invalidate_caches, metadata

    if "google.colab" not in sys.modules:
        return

    def install(*arguments):
        command = [sys.executable, "-m", "pip", "install", "--quiet", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"pip could not install {' '.join(arguments)}:\\n{done.stderr}")
        invalidate_caches()

    if not list(metadata.distributions(name="mlnotes")):
        if not source:
            raise RuntimeError(
                "This copy of the notebook does not know where to get mlnotes. Open it with the "
                "Colab button on the book's site, or give the book's repository in the last line "
                'of this cell, as source="git+https://github.com/OWNER/NAME".'
            )
        install("--no-deps", f"mlnotes @ {source}")
    # Its needs and those of its notebooks extra, but for two that Colab's own page relies on.
    needs = [line.partition(";")[0] for line in metadata.requires("mlnotes")]
    install(*(need for need in needs if not need.startswith(("ipython", "ipywidgets"))))

    packages = {"sklearn": "scikit-learn", "PIL": "pillow"}
    for name in {"matplotlib", "numpy", "pandas", "scipy", *packages} & sys.modules.keys():
        if sys.modules[name].__version__ != metadata.version(packages.get(name, name)):
            raise RuntimeError(
                f"An older {name} is still loaded. Choose Runtime > Restart session, then Run all."
            )

    import ipywidgets
    from google.colab import output

    if ipywidgets.__version__.startswith("7."):  # lend it the two names that mlnotes uses from 8
        kind = "application/vnd.jupyter.widget-view+json"
        ipywidgets.Widget._repr_mimebundle_ = lambda widget, **_: {
            kind: {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
        }
        ipywidgets.Play.playing = property(
            lambda play: play._playing, lambda play, on: play.set_trait("_playing", on)
        )
    else:
        output.enable_custom_widget_manager()


_set_up_colab(source="SOURCE")"""
