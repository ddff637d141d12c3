"""Parse a selector with cel-python's grammar, extended by kubernetes.lark."""

from importlib.resources import files
from typing import Any

import lark
from lark import Token

from function.selectors import macros
from function.selectors.errors import RejectedError, UnjudgedError
from function.selectors.functions import OVERLOADS, PROTOBUF_NAMESPACES, UNSUPPORTED
from function.selectors.tokens import Signs, literal_value
from function.selectors.tree import Node, Span

_RESERVED = {
    *("as", "break", "const", "continue", "else", "for", "function", "if", "import"),
    *("let", "loop", "namespace", "package", "return", "var", "void", "while"),
}
_SYNTAX_FIXES = {
    "=": "compare with ==",
    "&": "join conditions with &&",
    "and": "join conditions with &&",
    "|": "join alternatives with ||",
    "or": "join alternatives with ||",
    '"': "close the string on the same line",
    "'": "close the string on the same line",
}

# A rule's children: tokens, and whatever the rules below it returned.
Parts = list[Any]


def parse(text: str) -> Node:
    try:
        root = _PARSER.parse(text)
    except lark.UnexpectedCharacters as error:
        raise _syntax_error(error.char, error) from None
    except lark.UnexpectedToken as error:
        raise _syntax_error(error.token, error) from None
    assert isinstance(root, Node)
    for node in root.walk():
        node.source = text
    return root


def _syntax_error(found: str, error: lark.UnexpectedInput) -> RejectedError:
    if not found:
        return RejectedError(
            "syntax error: the selector ends too soon",
            "finish the expression and close its brackets",
        )
    return RejectedError(
        f"syntax error at line {error.line}, column {error.column}: unexpected `{found[:40]}`",
        _SYNTAX_FIXES.get(found, "look for a missing operator, quote or bracket before it"),
    )


def _span(parts: Parts) -> Span:
    first, last = parts[0], parts[-1]
    start = first.span.start if isinstance(first, Node) else first.start_pos
    return Span(start, last.span.end if isinstance(last, Node) else last.end_pos)


def _nodes(parts: Parts) -> list[Node]:
    return [part for part in parts if isinstance(part, Node)]


def _arguments(parts: Parts) -> list[Node]:
    """What is between the brackets that end a call."""
    return _nodes(parts[-2]) if isinstance(parts[-2], list) else []


def _name(parts: Parts) -> str:
    """An identifier, with the leading dot that CEL allows."""
    name = "".join(parts[:2] if parts[0] == "." else parts[:1])
    if name.removeprefix(".") in _RESERVED:
        raise RejectedError(f"`{name}` is a reserved word", "use another name")
    return name


class _Lowering(lark.Transformer[Token, Any]):
    """Builds nodes as the parser reduces rules, so that no depth of input can recurse."""

    def __default__(self, data: str, children: Parts, meta: object) -> Any:
        # Rules that lark generates for repetition must stay trees: it inlines them itself.
        if data.startswith("_"):
            return lark.Tree(data, children)
        return children[0] if data in ("member", "primary") else children

    def expr(self, parts: Parts) -> Node:
        nodes = _nodes(parts)
        return nodes[0] if len(nodes) == 1 else Node("choice", _span(parts), nodes, "?:")

    def conditionalor(self, parts: Parts) -> Node:
        if len(parts) == 1:
            return _nodes(parts)[0]
        left, operator, right = parts
        if (left.data, left.name) != ("logic", operator):
            return Node("logic", _span(parts), [left, right], str(operator))
        # A chain stays flat, so that its length does not count as depth.
        left.children.append(right)
        left.span = _span(parts)
        left.depth = max(left.depth, right.depth + 1)
        left.weight += right.weight
        left.check_size()
        return _nodes(parts)[0]

    conditionaland = conditionalor

    def relation(self, parts: Parts) -> Node:
        if len(parts) == 1:
            return _nodes(parts)[0]
        (left, operator), right = parts
        return Node("call", _span([left, right]), [left, right], str(operator))

    addition = multiplication = relation

    def unary(self, parts: Parts) -> Node:
        operand: Node = parts[-1]
        if len(parts) % 2:  # Pairs of operators cancel unchecked: `!!1` is 1.
            operand.span = _span(parts)
            return operand
        return Node("call", _span(parts), [operand], str(parts[0]))

    def paren_expr(self, parts: Parts) -> Node:
        inner: Node = parts[1]
        inner.span = _span(parts)
        inner.depth += 1  # Kubernetes' parser counts parentheses towards its own limits.
        inner.check_size()
        return inner

    def member_dot(self, parts: Parts) -> Node:
        node = Node("select", _span(parts), parts[:1], str(parts[-1]))
        node.is_optional = parts[2] == "?"
        return node

    def member_index(self, parts: Parts) -> Node:
        is_optional = isinstance(parts[2], Token)
        node = Node("index", _span(parts), _nodes(parts), "[?]" if is_optional else "[]")
        node.is_optional = is_optional
        return node

    def member_dot_arg(self, parts: Parts) -> Node:
        receiver, name, arguments, span = parts[0], str(parts[2]), _arguments(parts), _span(parts)
        if expansion := macros.expand(name, receiver, arguments, span):
            return expansion
        qualified = f"{receiver.dotted_name}.{name}"
        if qualified in OVERLOADS or qualified in UNSUPPORTED:
            return Node("call", span, arguments, qualified)
        node = Node("call", span, [receiver, *arguments], name)
        node.is_method = True
        return node

    def member_object(self, parts: Parts) -> Node:
        if parts[0].dotted_name.startswith(PROTOBUF_NAMESPACES):
            raise UnjudgedError("we do not evaluate protobuf messages")
        raise RejectedError("`{` cannot follow a name or a value here", "add the missing operator")

    def ident_arg(self, parts: Parts) -> Node:
        name, arguments = _name(parts), _arguments(parts)
        if name == "has" and len(arguments) == 1:
            return macros.has(arguments[0], _span(parts))
        return Node("call", _span(parts), arguments, name.removeprefix("."))

    def ident(self, parts: Parts) -> Node:
        return Node("variable", _span(parts), name=_name(parts))

    dot_ident_arg = ident_arg
    dot_ident = ident

    def literal(self, parts: Parts) -> Node:
        return Node("constant", _span(parts), value=literal_value(parts[0]))

    def list_lit(self, parts: Parts) -> Node:
        children: list[Node] = []
        optional = set()
        for item in parts:
            if isinstance(item, list):
                children += _nodes(item)
                if isinstance(item[0], Token):
                    optional.add(len(children) - 1)
        node = Node("new_list" if parts[0] == "[" else "new_map", _span(parts), children)
        if optional:
            node.optional_children = frozenset(optional)
        return node

    map_lit = list_lit


_PARSER = lark.Lark(
    files("celpy").joinpath("cel.lark").read_text()
    + files(__package__).joinpath("kubernetes.lark").read_text(),
    start="expr",
    parser="lalr",
    lexer="basic",
    postlex=Signs(),
    transformer=_Lowering(),
    keep_all_tokens=True,
    maybe_placeholders=False,
)
