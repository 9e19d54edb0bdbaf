"""Sphinx's settings. build.py runs Sphinx on the folder that sources.py fills."""

from pathlib import Path

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml
from numpydoc.xref import DEFAULT_LINKS
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.nodes import make_id, make_refnode

import ttt_data

project = "ttt_data"
release = ttt_data.__version__
extensions = [
    "myst_nb",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.githubpages",  # or GitHub Pages would hide the folders that begin with _
]
templates_path = [str(Path(__file__).with_name("templates"))]
smartquotes = False  # which would turn the -- of a flag into a dash

# Markdown, as GitHub and Jupyter read it.
myst_enable_extensions = ["dollarmath", "html_image"]
myst_heading_anchors = 6

# The notebooks, with the outputs that were saved in them.
nb_execution_mode = "off"
nb_mime_priority_overrides = [("html", "image/png", 0)]  # a live board's picture, not its script
nb_render_image_options = {"alt": "The picture that the code above draws"}

# The reference.
default_role = "py:obj"  # `load` in a docstring is a link
autodoc_typehints = "none"  # the docstrings give the types in words
autodoc_member_order = "bysource"
numpydoc_show_class_members = False
numpydoc_xref_param_type = True  # and so is Player, as a type
numpydoc_xref_aliases = {name: name for name in DEFAULT_LINKS}  # no links to other manuals
toc_object_entries_show_parents = "hide"

html_theme = "pydata_sphinx_theme"
html_title = project
html_favicon = "static/icon.svg"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["search-glossary.js"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
html_domain_indices = False
html_use_index = False
html_context = {"default_mode": "auto"}  # light or dark, as the reader's device is
html_sidebars = {"index": [], "handout": [], "play/index": [], "docs/glossary": [], "*/*.py": []}
html_theme_options = {
    "header_links_before_dropdown": 6,
    "navbar_align": "left",
    "secondary_sidebar_items": ["page-toc"],
    "footer_start": [],
    "footer_end": [],
}


def write_formula(writer, node):
    """Write a formula as MathML, which browsers draw themselves. MathJax would need the network."""
    try:
        mathml = tex2mathml(node.astext(), as_block=isinstance(node, nodes.math_block))
    except MathError as error:
        logging.getLogger(__name__).warning(f"Cannot draw this formula: {error}", location=node)
    else:
        writer.body.append(mathml)
    raise nodes.SkipNode


def link_by_short_name(app, environment, reference, text):
    """Let any docstring link to a function or class without naming its module."""
    if reference["refdomain"] != "py":
        return None
    for name, entry in environment.domains.python_domain.objects.items():
        is_named = name.rpartition(".")[2] == reference["reftarget"]
        if is_named and entry.objtype in ("class", "function"):
            return make_refnode(app.builder, reference["refdoc"], entry.docname, None, text)
    return None


def unlink_player_names(app, doctree):
    """Undo the mail link that reStructuredText makes of any name with an @, such as L@600."""
    for link in list(doctree.findall(nodes.reference)):
        if link.get("refuri") == f"mailto:{link.astext()}":
            link.replace_self(nodes.Text(link.astext()))


class IndexGlossary(SphinxTransform):
    """Give each entry of the glossary an anchor, and put its bold terms into the search's index."""

    default_priority = 500  # before Sphinx collects the index

    def apply(self):
        if self.env.docname != "docs/glossary":
            return
        for item in self.document.findall(nodes.list_item):
            terms = [bold.astext() for bold in item.findall(nodes.strong)]
            anchor = make_id(self.env, self.document, "term", terms[0].lower())
            item["ids"].append(anchor)
            self.document.note_explicit_target(item)
            entries = [("single", term, anchor, "main", None) for term in terms]
            item.append(addnodes.index(entries=entries))


def setup(app):
    app.add_transform(IndexGlossary)
    app.connect("doctree-read", unlink_player_names)
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("missing-reference", link_by_short_name)
