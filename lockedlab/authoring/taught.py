"""Finds Python that a lesson or a model answer uses before the course has taught it."""

import ast
import builtins
import textwrap
from collections.abc import Iterator, Mapping

from lockedlab import cells
from lockedlab.cells import Notebook

# The lesson that introduces each construct. Syntax that is not listed is never taught. A built-in
# function, a method of a built-in type or a module that is not listed is taught by the first
# lesson that shows it.
INTRODUCED = {
    1: "assignment, arithmetic, f-string, print(), len(), str(), int(), .upper(), .lower()",
    2: "def, return, if, comparison, and/or/not, +=, keyword argument, default value",
    3: "list, for, in, index, slice, range(), list(), sorted(), .append(), .remove(), .pop()",
    4: "dict, None, is, tuple, del, .get(), .items(), .values()",
    5: "while, break/continue, import, .split(), .strip(), .join(), .startswith()",
    6: "class, decorator, annotation, pass",
    7: "inheritance, super()",
    8: "try, raise",
    9: "%, lambda, comprehension, ord(), sum(), enumerate()",
    10: "assert, with, import enum, import pytest",
    11: "nested def, nonlocal, *args, conditional expression",
    12: "import json, import pathlib",
    13: "set, import collections",
    14: "import random",
}
LESSON_OF = {name: number for number, names in INTRODUCED.items() for name in names.split(", ")}

SYNTAX: dict[str, tuple[type[ast.AST], ...]] = {
    "assignment": (ast.Assign,),
    "arithmetic": (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Pow, ast.USub),
    "f-string": (ast.JoinedStr,),
    "def": (ast.FunctionDef,),
    "return": (ast.Return,),
    "if": (ast.If,),
    "comparison": (ast.Compare,),
    "and/or/not": (ast.BoolOp, ast.Not),
    "+=": (ast.AugAssign,),
    "keyword argument": (ast.keyword,),
    "list": (ast.List,),
    "for": (ast.For,),
    "in": (ast.In, ast.NotIn),
    "index": (ast.Subscript,),
    "slice": (ast.Slice,),
    "dict": (ast.Dict,),
    "is": (ast.Is, ast.IsNot),
    "tuple": (ast.Tuple,),
    "del": (ast.Delete,),
    "while": (ast.While,),
    "break/continue": (ast.Break, ast.Continue),
    "import": (ast.Import, ast.ImportFrom),
    "class": (ast.ClassDef,),
    "annotation": (ast.AnnAssign,),
    "pass": (ast.Pass,),
    "try": (ast.Try,),
    "raise": (ast.Raise,),
    "%": (ast.Mod,),
    "lambda": (ast.Lambda,),
    "comprehension": (ast.comprehension,),
    "assert": (ast.Assert,),
    "with": (ast.With,),
    "nonlocal": (ast.Nonlocal,),
    "*args": (ast.Starred,),
    "conditional expression": (ast.IfExp,),
    "set": (ast.Set, ast.SetComp),
    "global": (ast.Global,),
    "yield": (ast.Yield, ast.YieldFrom),
    "match": (ast.Match,),
    ":=": (ast.NamedExpr,),
    "async": (ast.AsyncFunctionDef, ast.Await),
}
METHODS = {name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"}
FUNCTIONS = {name for name in dir(builtins) if name.islower()}
OUR_PACKAGES = ("adventure", "lockedlab")


def _constructs_of(node: ast.AST) -> Iterator[str]:
    yield from (name for name, kinds in SYNTAX.items() if isinstance(node, kinds))
    match node:
        case ast.Constant(value=None):
            yield "None"
        case ast.Call(func=ast.Name(id="set")):
            yield "set"
        case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS:
            yield f"{name}()"
        case ast.Call(func=ast.Attribute(attr=name)) if name in METHODS:
            yield f".{name}()"
        case ast.Import(names=[ast.alias(name=module), *_]) | ast.ImportFrom(module=str(module)):
            if not module.startswith(OUR_PACKAGES):
                yield f"import {module}"
        case ast.ClassDef(bases=[_, *_]):
            yield "inheritance"
        case ast.arguments(defaults=[_, *_]):
            yield "default value"
        case ast.arg(annotation=ast.expr()) | ast.FunctionDef(returns=ast.expr()):
            yield "annotation"
    if isinstance(node, ast.arguments) and (node.vararg or node.kwarg):
        yield "*args"
    if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.decorator_list:
        yield "decorator"
    if isinstance(node, ast.FunctionDef) and any(
        isinstance(inner, ast.FunctionDef) for inner in ast.walk(node) if inner is not node
    ):
        yield "nested def"


def constructs(code: str) -> set[str]:
    """What a learner must know to read this code. Of a question, that is the code it shows."""
    try:
        tree = ast.parse(code)
    except SyntaxError:  # an error made on purpose
        return set()
    found: set[str] = set()
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(func=ast.Name(id="predict" | "bug_hunt" | "quiz")) as call):
                found |= constructs(_code_shown(call))
            case _:
                found |= {name for node in ast.walk(statement) for name in _constructs_of(node)}
    return found


def _code_shown(question: ast.Call) -> str:
    place = {"predict": 0, "bug_hunt": 1, "quiz": 3}[ast.unparse(question.func)]
    given = question.args[place:] + [word.value for word in question.keywords if word.arg == "code"]
    return textwrap.dedent(ast.literal_eval(given[0])) if given else ""


def used_in(notebook: Notebook) -> set[str]:
    """The constructs in a notebook's code, but for its checks and its cells tagged `setup`."""
    return {
        name
        for cell in notebook["cells"]
        if cell["cell_type"] == "code"
        and not cells.is_test(cell)
        and "setup" not in cell["metadata"].get("tags", [])
        for name in constructs(cells.text(cell["source"]))
    }


def too_early(used: set[str], number: int, lessons: Mapping[int, Notebook]) -> set[str]:
    """Those of the constructs that are not taught by the end of this lesson."""
    shown = set().union(*(used_in(lesson) for n, lesson in lessons.items() if n <= number))

    def taught(name: str) -> bool:
        if name in LESSON_OF:
            return LESSON_OF[name] <= number
        return name not in SYNTAX and name in shown

    return {name for name in used if not taught(name)}
