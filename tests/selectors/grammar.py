"""Seeded selectors and devices, drawn from a typed grammar of the whole language.

In a production, `<type>` is any expression of that type. `<type x:int>` also has the variable `x`
in scope. Some selectors are made ill-typed on purpose, and some are damaged as text.
"""

import random
import re

DRIVER = "gpu.example.com"

QUANTITIES = [
    *("0", "1", "4", "-1", "100m", "1.5", "1e3", "1E-3", "1k", "1Ki", "1024", "1.5Gi", "1536Mi"),
    *("15Gi", "80Gi", "81920Mi", "81559Mi", "80G", "100Ti", "8Ei", "9E", "10E", "0.1n", "+3", ".5"),
]
VERSIONS = [
    *("1.0.0", "7.5.0", "9.0.0", "550.127.8", "1.0.0-rc.1", "1.0.0-rc.10", "1.0.0-2", "1.0.0+b7"),
]
TEXTS = [
    "",
    "a",
    "gpu",
    "mig",
    "1g.10gb",
    "NVIDIA H100 80GB",
    " Tesla T4 ",
    "a,b,,c",
    "é世界",
    "42",
]
ATTRIBUTES = {
    "string": (["type", "model", "resource.kubernetes.io/root"], TEXTS),
    "int": (["index", "cores"], [0, 1, 2, 3, -1, 132, 2**63 - 1]),
    "bool": (["healthy", "ecc"], [True, False]),
    "version": (["cc", "firmware"], VERSIONS),
}


def _quoted(texts):
    return [f'"{text}"' for text in texts]


LEAVES = {
    "bool": [
        *("true", "false", "<A>.healthy", "<A>.ecc", "device.allowMultipleAllocations"),
        *(
            "has(<A>.<name>)",
            "has(<C>.<capacity>)",
            '"<name>" in <A>',
            "<domain> in device.capacity",
        ),
        "device.driver == <domain>",
    ],
    "int": [
        *("0", "1", "2", "3", "-1", "7", "100", "0x10", "<A>.index", "<A>.cores", '<A>["index"]'),
        *("1", "2", "9223372036854775807", "-9223372036854775808"),
    ],
    "uint": ["0u", "1u", "3u", "0xFFu", "18446744073709551615u"],
    "double": ["0.0", "1.0", "3.0", "2.5", "-.5", "1e3", "1e-7", "1234567.0", "1e21", "1e308"],
    "string": [
        *_quoted(TEXTS),
        *("<A>.type", "<A>.model", '<A>["model"]', "device.driver", "<A>.type", "<A>.model"),
        *('device.attributes["resource.kubernetes.io"].root', "'true'", "'1.5'", "'-7'", "','"),
        *(r"'\u00e9\t\x41\101'", r"r'\d'", "'''a'b'''", '"""\n"""'),
    ],
    "bytes": ["b''", "b'gpu'", r"b'\xff'", r"B'\303\251'"],
    "quantity": [
        *("<C>.memory", "<C>.memory", "<C>.cores", '<C>["memory"]'),
        *["quantity(<amount>)"] * 4,
    ],
    "semver": ["<A>.cc", "<A>.firmware", "semver(<version>)", "semver(<version>, true)"],
    "ints": ["[]", "[1, 2, 3]", "[3, 1, 2, 1,]", "[0]", "[-1, 132]"],
    "strings": ["[]", "['gpu', 'mig']", "['a', '', 'a']", "['type', 'model', 'nope']"],
    "map": ["{}", "{'a': 1, 'gpu': 2}", "{'type': 3,}"],
    "maybe": ["<A>.?index", "<A>[?'cores']", "optional.none()", "optional.of(2)", "<A>.?nope"],
    "any": ["<A>.<name>", "<A>.<name>", "<A>.<name>", "null", "<A>", "<C>", "int", "device"],
    "A": [
        *[f'device.attributes["{DRIVER}"]'] * 16,
        *("device.attributes[device.driver]", "device.attributes[<domain>]"),
    ],
    "C": [*[f"device.capacity['{DRIVER}']"] * 12, "device.capacity[<domain>]"],
    "domain": _quoted([DRIVER, DRIVER, "other.io", "resource.kubernetes.io"]),
    "name": ["type", "model", "index", "cores", "healthy", "cc", "firmware", "memory", "nope"],
    "capacity": ["memory", "cores", "nope"],
    "amount": _quoted([*QUANTITIES, *QUANTITIES, "16GB", "", "Gi", "1K", "1 Gi", "1e", "Ei"]),
    "version": _quoted([*VERSIONS, *VERSIONS, "7.0", "v1.2.3", "550.127.08", "9", "1.0-a", "x"]),
    "pattern": [
        *_quoted(["^gpu$", "[0-9]+", "(?i)h100", "a*", "", ".", "^.*T4.*$", "a|,", "[[:alpha:]]+"]),
        *(r"r'\d+\.\d+'", r"r'\pL+'", r"r'\b'", "'(?P<n>g)'", "'a(?=b)'", "'['", "<string>"),
    ],
    "order": ["<", "<=", ">", ">="],
    "equality": ["==", "==", "!="],
    "relation": ["<order>", "<order>", "<equality>"],
    "sign": ["+", "-", "*", "/", "%"],
    "quantifier": ["all", "exists", "exists_one", "existsOne"],
    "sets": ["sets.contains", "sets.intersects", "sets.equivalent"],
    "beyond": ["isGreaterThan", "isLessThan"],
}

# These make an expression of any type T.
GENERIC = [
    "(<bool> ? <T> : <T>)",
    "cel.bind(v, <U>, <T v:U>)",
    "dyn(<T>)",
    "[<T>, <T>][<int>]",
    "{'k': <T>}.k",
    "optional.of(<T>).value()",
    "<A>.?<name>.orValue(<T>)",
]

BRANCHES = {
    "bool": [
        *("<bool> && <bool>", "<bool> || <bool>", "(<bool> || <bool>) && <bool>", "!(<bool>)") * 3,
        *("<U> <equality> <U>", "<int> <relation> <int>", "<string> <relation> <string>") * 3,
        *("<any> <relation> <any>", "<any> <equality> <U>", "dyn(<U>) <relation> <any>"),
        *("<int> <order> <double>", "<uint> <order> <int>", "<double> <relation> <double>"),
        *("<U> <order> <U>", "<U> in [<U>, <U>]", "<any> in <strings>", "<any> in <ints>"),
        *("<int> in <ints>", "<string> in <strings>", "<string> in <map>", "<any> in <any>"),
        *("<string>.contains(<string>)", "<string>.startsWith(<string>)"),
        *("<string>.endsWith(<string>)", "<string>.matches(<pattern>)"),
        *("matches(<string>, <pattern>)", "<string>.find(<pattern>) == <string>"),
        *("<quantity>.compareTo(<quantity>) <relation> 0", "<quantity>.<beyond>(<quantity>)") * 2,
        *("<semver>.compareTo(<semver>) <relation> 0", "<semver>.<beyond>(<semver>)") * 2,
        *("<quantity> == <quantity>", "<semver> <equality> <semver>", "<quantity>.isInteger()"),
        *("isQuantity(<amount>)", "isQuantity(<string>)", "isSemver(<version>, <bool>)"),
        *("isSemver(<string>)", "<ints>.isSorted()", "<strings>.isSorted()", "bool(<string>)"),
        *("<sets>(<ints>, <ints>)", "<sets>(<strings>, <strings>)", "<sets>([<any>], [<any>])"),
        *("<maybe>.hasValue()", "has(<any>.<name>)", "has(<map>.a)", "has(<A>.?<name>.x)"),
        *("<ints>.<quantifier>(x, <bool x:int>)", "<strings>.<quantifier>(s, <bool s:string>)"),
        "<ints>.<quantifier>(i, x, <bool i:int x:int>)",
        "<map>.<quantifier>(s, x, <bool s:string x:int>)",
        "<A>.<quantifier>(s, <bool s:string>)",
        "<A>.<quantifier>(s, a, <bool s:string a:any>)",
        "<C>.<quantifier>(s, q, <bool s:string q:quantity>)",
        "device.attributes.<quantifier>(s, m, <bool s:string m:A>)",
        "cel.bind(m, <A>, <bool m:A>)",
        "cel.bind(m, <A>, <bool m:A> && <bool m:A>)",
        "type(<any>) in [type(<U>)]",
        "type(<any>) in [string]",
        "<A>.?<name> == optional.of(<U>)",
        "<C>.?memory.optMap(q, <bool q:quantity>).orValue(<bool>)",
        "<A>.?cc.optMap(w, <bool w:semver>).orValue(<bool>)",
        "cel.bind(o, <A>.?<name>, o.hasValue() && o.value() == <U>)",
    ],
    "int": [
        *("(<int> <sign> <int>)", "<int> <sign> <int>", "-<int>", "int(<double>)", "int(<string>)"),
        *("int(<uint>)", "int(<any>)", "size(<string>)", "<strings>.size()", "size(<map>)"),
        *("size(<any>)", "<bytes>.size()", "<ints>[<int>]", "<map>[<string>]", "<map>.a"),
        *("<string>.indexOf(<string>)", "<string>.indexOf(<string>, <int>)"),
        *("<string>.lastIndexOf(<string>)", "<string>.lastIndexOf(<string>, <int>)"),
        *("<ints>.sum()", "<ints>.min()", "<ints>.max()", "<ints>.indexOf(<int>)"),
        *("<ints>.lastIndexOf(<int>)", "[<any>, <any>].max()", "<maybe>.orValue(<int>)"),
        *("<maybe>.value()", "<quantity>.asInteger()", "sign(<quantity>)", "<semver>.major()"),
        *("<semver>.minor()", "<semver>.patch()", "{1: 2, 3: 4}[<int>]"),
    ],
    "uint": ["(<uint> <sign> <uint>)", "uint(<int>)", "uint(<double>)", "uint(<string>)"],
    "double": [
        *("(<double> <sign> <double>)", "-<double>", "double(<int>)", "double(<string>)"),
        *("double(<uint>)", "<quantity>.asApproximateFloat()", "[<double>, <double>].sum()"),
        "[<double>, <double>].min()",
    ],
    "string": [
        *("(<string> + <string>)", "<string>.lowerAscii()", "<string>.upperAscii()"),
        *("<string>.trim()", "<string>.charAt(<int>)", "<string>.substring(<int>)"),
        *("<string>.substring(<int>, <int>)", "<string>.replace(<string>, <string>)"),
        *("<string>.replace(<string>, <string>, <int>)", "<string>.find(<pattern>)"),
        *("<strings>[<int>]", "<strings>.join(<string>)", "dyn(<strings>).join()"),
        *("dyn(<strings>).max()", "strings.quote(<string>)", "string(<int>)", "string(<double>)"),
        *("string(<bytes>)", "string(<any>)", "string(<bool>)", "<A>[<string>]"),
    ],
    "bytes": ["(<bytes> + <bytes>)", "bytes(<string>)"],
    "quantity": [
        *("<quantity>.add(<quantity>)", "<quantity>.sub(<quantity>)", "<quantity>.add(<int>)"),
        *("<quantity>.sub(<int>)", "quantity(<string>)", "<C>.?memory.orValue(<quantity>)"),
    ],
    "semver": ["semver(<string>, true)", "semver(<version>, <bool>)"],
    "ints": [
        *("[<int>, <int>]", "(<ints> + <ints>)", "[?<maybe>, 1]", "[<maybe>].unwrapOpt()"),
        *("<ints>.map(x, <int x:int>)", "<ints>.filter(x, <bool x:int>)"),
        *("<ints>.map(x, <bool x:int>, <int x:int>)", "optional.unwrap([<maybe>, <maybe>])"),
        "<strings>.transformList(i, s, <int i:int s:string>)",
        "<ints>.transformList(i, x, <bool i:int>, <int x:int>)",
    ],
    "strings": [
        *("[<string>, <string>]", "(<strings> + <strings>)", "<string>.split(<string>)"),
        *("<string>.split(<string>, <int>)", "<string>.findAll(<pattern>)"),
        *("<string>.findAll(<pattern>, <int>)", "<strings>.map(s, <string s:string>)"),
        "<A>.filter(s, <bool s:string>)",
    ],
    "map": [
        *("{<string>: <int>}", "{'a': <int>, <string>: <int>}", "{?'a': <maybe>}"),
        "<map>.transformMap(s, x, <int s:string x:int>)",
        "<A>.transformMap(s, a, <bool a:any>, <int s:string>)",
        "<strings>.transformMapEntry(i, s, {<string s:string>: i})",
    ],
    "maybe": [
        *("<maybe>.or(<maybe>)", "optional.of(<int>)", "optional.ofNonZeroValue(<int>)"),
        *("<ints>[?<int>]", "<map>[?<string>]", "<map>.?a", "<ints>.first()", "<ints>.last()"),
        *("<maybe>.optMap(x, <int x:int>)", "<maybe>.optFlatMap(x, <maybe x:int>)"),
        *("device.attributes[?<domain>].index", "optional.of(<map>).a"),
    ],
    "any": ["dyn(<U>)", "dyn(<U>)", "(<any> <sign> <any>)", "<any>[<any>]", "<any>.<name>"],
}
TYPES = list(BRANCHES)

_HOLE = re.compile(r"(?<!\?P)<(\w+)((?: \w:\w+)*)>")
_NOISE = [*"()[]{}.,?:!-'\"\\ =&|u0x`", " in ", "//", "if", "null", "has", ".sort()", "device."]


class Grammar:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def pair(self):
        return self.selector(), self.device()

    def device(self):
        pick, chance = self.random.choice, self.random.random
        attributes = {}
        for kind, (names, _) in ATTRIBUTES.items():
            for name in names:
                actual = kind if chance() < 0.95 else pick(list(ATTRIBUTES))
                key = name if "/" in name or chance() < 0.9 else f"{DRIVER}/{name}"
                if chance() < 0.93:
                    attributes[key] = {actual: pick(ATTRIBUTES[actual][1])}
        return {
            "driver": DRIVER if chance() < 0.97 else "other.io",
            "allowMultipleAllocations": chance() < 0.5,
            "attributes": attributes,
            "capacity": {
                name: {"value": pick(QUANTITIES)} for name in ("memory", "cores") if chance() < 0.95
            },
        }

    def selector(self):
        slips = self.random.choice([0, 0, 0, 0.2])
        text = self._expand("bool", self.random.choice([1, 2, 2, 3, 3, 4]), {}, slips, top=True)
        if self.random.random() < 0.06:
            cut = self.random.randrange(len(text))
            noise = self.random.choice(["", *_NOISE])
            text = text[:cut] + noise + text[cut + self.random.randrange(2) :]
        return text

    def expression(self):
        """A well-typed expression of any type that a literal can spell."""
        type_ = self.random.choice(["int", "uint", "double", "string", "string", "ints", "strings"])
        return self._expand(type_, self.random.choice([1, 1, 2]), {}, slips=0, top=True)

    def soup(self, pieces, longest):
        return "".join(self.random.choices(pieces, k=self.random.randint(1, longest)))

    def _expand(self, type_, depth, scope, slips, top=False):
        pick, chance = self.random.choice, self.random.random
        if type_ in TYPES and chance() < slips:
            # Inside dyn(), the wrong type gets past admission.
            wrong = self._expand(pick(TYPES), depth, scope, slips=0)
            return f"dyn({wrong})" if chance() < 0.6 else wrong
        variables = [name for name, its_type in scope.items() if its_type == type_]
        if variables and chance() < 0.6:
            return pick(variables)
        if type_ not in BRANCHES or depth <= 0 or (not top and chance() < 0.3):
            production = pick(LEAVES[type_])
        else:
            production = pick(GENERIC if chance() < 0.12 else BRANCHES[type_])
        aliases = {"T": type_, "U": pick(TYPES)}

        def fill(hole):
            declared = (declaration.split(":") for declaration in hole[2].split())
            inner = scope | {name: aliases.get(its_type, its_type) for name, its_type in declared}
            wanted = aliases.get(hole[1], hole[1])
            text = self._expand(wanted, depth - 1, inner, slips)
            is_operand = wanted in TYPES and re.search(r" [-+*/%<>=!i&|]", text)
            return f"({text})" if is_operand and chance() < 0.9 else text

        return _HOLE.sub(fill, production)
