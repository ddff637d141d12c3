"""Which mutants would compute another value in a test. No other test can kill them.

Every mutated expression is evaluated both ways in one run of the tests, which spares running most
of the tests against most of the mutants.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from types import ModuleType

from mutation.mutants import Mutant, load

_NO_ARGUMENTS = ast.arguments([], [], None, [], [], None, [])


class Infection:
    def __init__(self, mutants: Sequence[Mutant]) -> None:
        self._mutants = mutants
        self._infected: set[int] = set()

    def watch(self, module: ModuleType, tree: ast.Module) -> None:
        copies: dict[int, ast.AST] = {}
        copy, sites = deepcopy(tree, copies), defaultdict(list)
        for number, mutant in enumerate(self._mutants):
            if mutant.module is module:
                sites[id(copies[id(mutant.original)])].append((number, mutant.faulty))
        module._compare = self._compare
        load(module, _Instrument(sites).visit(copy), {})

    def take(self) -> set[Mutant]:
        """Those that were infected since the last call."""
        numbers, self._infected = self._infected, set()
        return {self._mutants[number] for number in numbers}

    def _compare(self, value: object, *faults: tuple[int, Callable[[], object] | None]) -> object:
        for number, faulty in faults:
            if number not in self._infected and (faulty is None or _differs(faulty, value)):
                self._infected.add(number)
        return value


def _differs(faulty: Callable[[], object], value: object) -> bool:
    try:
        return bool(faulty() != value)
    except Exception:
        return True


class _Instrument(ast.NodeTransformer):
    def __init__(self, sites: dict[int, list[tuple[int, ast.AST]]]) -> None:
        self._sites = sites

    def visit(self, node: ast.AST) -> ast.AST | list[ast.AST]:
        faults, node = self._sites.get(id(node)), self.generic_visit(node)
        if not faults or isinstance(node, ast.Tuple):
            return node
        is_statement = isinstance(node, ast.stmt)  # It differs whenever it is reached.
        arguments = [ast.Constant(None) if is_statement else node]
        for number, faulty in faults:
            other = ast.Constant(None) if is_statement else ast.Lambda(_NO_ARGUMENTS, faulty)
            arguments.append(ast.Tuple([ast.Constant(number), other], ast.Load()))
        call = ast.Call(ast.Name("_compare", ast.Load()), arguments, [])
        return [ast.Expr(call), node] if is_statement else call
