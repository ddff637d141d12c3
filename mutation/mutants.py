"""Small deliberate faults, and how to put one into a module that is already imported.

mutmut passes over decorated functions and tables, and the rollout is properties and a table.
"""

import ast
import gc
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FunctionType, ModuleType

_COMPARISONS = {
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
}
_ARITHMETIC = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add}
_CALLS = {"max": "min", "min": "max", "any": "all", "all": "any"}


@dataclass(frozen=True, eq=False)
class Mutant:
    module: ModuleType
    where: str
    """The function or table that it is in."""
    original: ast.AST
    faulty: ast.AST
    summary: str

    @property
    def name(self) -> str:
        return f"{self.module.__name__.removeprefix('function.')}.{self.where}: {self.summary}"


def parse(module: ModuleType) -> ast.Module:
    return ast.parse(Path(str(module.__file__)).read_text())


def mutants_of(module: ModuleType, tree: ast.Module, only: tuple[str, ...]) -> Iterator[Mutant]:
    """In the named functions, classes and tables, or in all of them."""
    for parent in (tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))):
        for top in parent.body:
            if isinstance(top, ast.FunctionDef):
                if not only or {top.name, getattr(parent, "name", "")} & set(only):
                    for node, faulty in (pair for line in top.body for pair in _faults_in(line)):
                        summary = f"{ast.unparse(node)} => {ast.unparse(faulty)}"
                        yield Mutant(module, top.name, node, faulty, " ".join(summary.split()))
            elif isinstance(top, ast.Assign) and ast.unparse(top.targets[0]) == "TRANSITIONS":
                yield from _of_table(module, top.value)


def _of_table(module: ModuleType, table: ast.Tuple) -> Iterator[Mutant]:
    rows = table.elts

    def mutant(summary: str, faulty: list[ast.expr]) -> Mutant:
        return Mutant(module, "TRANSITIONS", table, ast.Tuple(faulty, ast.Load()), summary)

    for index, row in enumerate(rows):
        state, condition = map(ast.unparse, row.args[:2])
        yield mutant(f"no {state} {condition}", rows[:index] + rows[index + 1 :])
        if index and ast.unparse(rows[index - 1].args[0]) == state:
            swapped = [*rows[: index - 1], row, rows[index - 1], *rows[index + 1 :]]
            yield mutant(f"{state} {condition} one row earlier", swapped)


def _faults_in(statement: ast.stmt) -> Iterator[tuple[ast.AST, ast.AST]]:
    for node in ast.walk(statement):
        yield from ((node, faulty) for faulty in (*_of_operator(node), *_of_value(node)))
        is_branch = isinstance(node, ast.If | ast.IfExp)
        for test in [node.test] if is_branch else getattr(node, "ifs", ()):
            if not any(isinstance(part, ast.NamedExpr) for part in ast.walk(test)):
                yield from ((test, ast.Constant(value)) for value in (True, False))


def _of_operator(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BoolOp(op, values):
            for index in range(len(values)):
                rest = values[:index] + values[index + 1 :]
                yield ast.BoolOp(op, rest) if rest[1:] else rest[0]
        case ast.UnaryOp(ast.Not(), operand):
            yield operand
        case ast.Compare(left, [op], right) if type(op) in _COMPARISONS:
            yield from (ast.Compare(left, [other()], right) for other in _COMPARISONS[type(op)])
        case ast.Compare():
            yield ast.UnaryOp(ast.Not(), node)
        case ast.BinOp(left, ast.BitOr() | ast.Sub() as op, right) if not _is_type(left):
            yield from (left, right) if isinstance(op, ast.BitOr) else (left,)
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            yield ast.BinOp(left, _ARITHMETIC[type(op)](), right)


def _of_value(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(int() as value):
            yield ast.Constant(value + 1)
        case ast.Call(ast.Name(name), args, keywords) if name in _CALLS:
            yield ast.Call(ast.Name(_CALLS[name], ast.Load()), args, keywords)
        case ast.Call(function, args, keywords):
            for dropped in keywords:
                yield ast.Call(function, args, [k for k in keywords if k is not dropped])
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Continue():
            yield ast.Pass()


def _is_type(node: ast.AST) -> bool:
    return ast.unparse(node) in ("int", "str")


def load(module: ModuleType, tree: ast.Module, replacements: dict[int, ast.AST]) -> None:
    """Give the module's live functions the code of `tree`, with nodes replaced by their ids."""
    edited = ast.fix_missing_locations(deepcopy(tree, dict(replacements)))
    file, codes = str(module.__file__), {}
    pending = [compile(edited, file, "exec")]
    while pending:
        code = pending.pop()
        codes[code.co_qualname] = code
        pending += [const for const in code.co_consts if isinstance(const, CodeType)]
    for function in gc.get_referrers(vars(module)):
        is_named = isinstance(function, FunctionType) and "<" not in function.__qualname__
        if is_named and function.__code__.co_filename == file:
            function.__code__ = codes[function.__code__.co_qualname]
    for top in edited.body:
        if isinstance(top, ast.Assign) and ast.unparse(top.targets[0]) == "TRANSITIONS":
            exec(compile(ast.Module([top], []), file, "exec"), vars(module))
