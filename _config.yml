title: mlnotes
author: the mlnotes authors
copyright: "2027"
exclude_patterns: [".*", venv, benchmarks, docs, mlnotes, notebooks, tests, tools, book/_ext]

# book/_ext runs the sections and caches each by what it imports, so myst-nb does not.
execute:
  execute_notebooks: "off"

# For a class, give its BinderHub or its JupyterHub here; see docs/publishing.md.
# The buttons open the default branch of GITHUB_REPOSITORY, or else of the git remote.
launch_buttons:
  binderhub_url: https://mybinder.org
  jupyterhub_url: ""
  colab_url: https://colab.research.google.com

html:
  use_multitoc_numbering: false
  extra_footer: >-
    <p>Text under CC BY 4.0 and code under the MIT licence.</p>

latex:
  use_jupyterbook_latex: false

parse:
  myst_enable_extensions: [colon_fence, dollarmath]

sphinx:
  recursive_update: true
  local_extensions:
    book._ext: .
  config:
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - book._ext
    project: mlnotes
    include_patterns: ["book/**"]
    html_static_path: [book/_static]
    html_favicon: book/_static/favicon.svg
    html_css_files: [katex/katex.min.css, book.css, controls.css]
    html_js_files:
      - [explorer.js, {defer: defer}]
      - [quick-check.js, {defer: defer}]
    html_math_renderer: katex
    html_copy_source: false
    html_show_search_summary: false  # summaries are fetched, which file:// forbids
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: []  # otherwise the phone menu's button is dead
      collapse_navbar: true
      use_download_button: false
      use_fullscreen_button: false
    copybutton_exclude: .gp, .go  # an example's prompts and output
    math_numfig: false
    numfig: false  # no figure has a number, and looking for them loads every page
    myst_heading_anchors: 3
    bibtex_default_style: plain
    bibtex_reference_style: author_year
    nb_ipywidgets_js: {}
    nb_merge_streams: true
    nb_render_markdown_format: myst
