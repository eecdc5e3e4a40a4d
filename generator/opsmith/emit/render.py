"""Fills in the Jinja templates: the project's own where it has them, and otherwise opsmith's."""

import functools
import traceback
from typing import Any, Protocol

import jinja2

from opsmith.emit import text
from opsmith.emit.origin import TEMPLATES, banner
from opsmith.errors import Location, Source, SpecError
from opsmith.model import Op
from opsmith.printers.c_text import c_comment, c_string
from opsmith.project import Project


class Render(Protocol):
    """Renders a template with `library`, `targets`, `op` and `banner`, beside the context given."""

    def __call__(self, template: str, /, **context: Any) -> str: ...


def renderer(project: Project, op: Op | None = None) -> Render:
    """`op` is None for the files that all ops share."""
    common: dict[str, Any] = {"library": project.library, "targets": project.targets, "op": op}
    common["banner"] = banner(op.spec_path if op else f"{project.specs_folder}/")
    own = project.own_templates()
    environment = _environment(tuple(own.items()))

    def render(template: str, /, **context: Any) -> str:
        try:
            return environment.get_template(template).render(common | context)
        except Exception as error:
            # Jinja puts the lines of templates into the traceback.
            for frame in reversed(traceback.extract_tb(error.__traceback__)):
                if (name := frame.filename) in own:
                    source = Source(f"{project.templates_folder}/{name}", (*own[name].split("\n"),))
                    problem = getattr(error, "message", None) or str(error)
                    if isinstance(error, jinja2.TemplateNotFound):
                        problem = f"there is no template `{error.name}`"
                    raise SpecError(Location(source, frame.lineno or 1, 1), problem) from None
            raise

    return render


@functools.cache
def _environment(own: tuple[tuple[str, str], ...]) -> jinja2.Environment:
    named = {name: (source, name, None) for name, source in own}
    built_in = jinja2.FileSystemLoader(TEMPLATES)
    # The prefix lets an override include the template that it replaces.
    loaders = jinja2.FunctionLoader(named.get), built_in, jinja2.PrefixLoader({"opsmith": built_in})
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "python": text.python_literal,
        "docstring": text.docstring,
        "markdown": text.markdown,
        "cell": text.markdown_cell,
        "c_string": c_string,
        "c_comment": c_comment,
    }
    return environment
