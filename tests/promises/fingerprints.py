"""A digest of what a migration says, whatever its folder, imports, comments and layout."""

import ast
import inspect
import sys
from hashlib import sha256

from django.db.migrations.loader import MigrationLoader

UNIMPORTANT_FIELDS = {"annotation", "returns", "ctx", "kind"}


def of_migrations():
    """By "app.name", for the site's own apps. A library answers for its migrations itself."""
    modules = {
        f"{app}.{name}": sys.modules[migration.__module__]
        for (app, name), migration in sorted(MigrationLoader(None).disk_migrations.items())
    }
    return {
        name: of_source(inspect.getsource(module))
        for name, module in modules.items()
        if "site-packages" not in module.__file__
    }


def of_source(source):
    tree = ast.parse(source)
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import)]
    packages = {alias.name.split(".")[0] for node in imports for alias in node.names}
    return sha256(repr(_essence(tree, packages)).encode()).hexdigest()[:16]


def _essence(node, packages):
    """Not `ast.dump`, whose text changes with Python's version."""
    if isinstance(node, list):
        return [_essence(each, packages) for each in node if not _is_import_or_docstring(each)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Attribute) and _root_of(node) in packages:
        return node.attr
    fields = [(k, v) for k, v in ast.iter_fields(node) if k not in UNIMPORTANT_FIELDS and v != []]
    return type(node).__name__, [(k, _essence(v, packages)) for k, v in fields]


def _root_of(node):
    return _root_of(node.value) if isinstance(node, ast.Attribute) else getattr(node, "id", None)


def _is_import_or_docstring(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Import | ast.ImportFrom)
