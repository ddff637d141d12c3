"""Selectors built to exhaust time, memory or the stack, and the verdict on each.

Run as a program, it judges the one that is named under a memory and a CPU cap.
"""

import resource
import sys

from function.selectors.device import Device
from function.selectors.verdict import Verdict

DEVICE = Device("gpu.example.com", {"model": "x" * 64}, {})
MODEL = 'device.attributes["gpu.example.com"].model'
TEN = "[0,1,2,3,4,5,6,7,8,9]"


def nested(opening, core, closing, times):
    return opening * times + core + closing * times


def rebound(first, step, times, test):
    """`x` starts as `first` and becomes `step`, again and again."""
    return f"cel.bind(x, {first}, {nested(f'cel.bind(x, {step}, ', test, ')', times)})"


def filled(term, operator="&&"):
    """As many copies of `term` as fit in a selector."""
    return operator.join([term] * (10_000 // len(term + operator)))


def underpriced(length):
    """A long string that Kubernetes prices as an empty one."""
    return f'dyn("{"a" * length}".split("")).join()'


REJECTED, UNJUDGED, MATCH = Verdict.REJECTED, Verdict.UNJUDGED, Verdict.MATCH
HOSTILE = {
    "a megabyte of text": ("true || " * 131072 + "true", REJECTED),
    "5,000 parentheses": (nested("(", "true", ")", 5000), REJECTED),
    "5,000 lists": (nested("[", "", "]", 5000), REJECTED),
    "200 parentheses": (nested("(", "true", ")", 200), UNJUDGED),
    "a chain of 5,000 fields": ("device" + ".a" * 5000, UNJUDGED),
    "a chain of 5,000 sums": ("1" + "+1" * 5000, UNJUDGED),
    "1,000 conditionals": ("true?true:" * 1000 + "true", UNJUDGED),
    "10,000 negations": ("!" * 10_000 + "true", MATCH),
    "10^8 iterations": (nested(f"{TEN}.all(x, ", "true", ")", 8), REJECTED),
    "10^5 iterations": (nested(f"{TEN}.all(x, ", "true", ")", 5), UNJUDGED),
    "10^4 iterations": (nested(f"{TEN}.all(x, ", "true", ")", 4), MATCH),
    "10^4 errors": (nested(f"{TEN}.all(x, ", "1 / 0 == x", ")", 4), UNJUDGED),
    "underpriced loops": (
        f'cel.bind(x, {underpriced(3000)}.split(""), x.all(a, x.all(b, x.all(c, true))))',
        UNJUDGED,
    ),
    "underpriced lookups": (
        f'cel.bind(x, {underpriced(2000)}.split(""), x.all(a, a in x))',
        UNJUDGED,
    ),
    "string doubling": (rebound(MODEL, "x + x", 40, "x.size() > 0"), REJECTED),
    "underpriced string doubling": (rebound(underpriced(4000), "x + x", 12, "x != ''"), UNJUDGED),
    "string squaring": (rebound(underpriced(9000), "x.replace('a', x)", 4, "x != ''"), UNJUDGED),
    "list doubling": (rebound(f"[{'0,' * 4000}]", "x + x", 12, "x.size() > 0"), UNJUDGED),
    "value doubling": (rebound("dyn(1)", "dyn([x,x,x,x,x,x,x,x,x])", 9, "x == x"), UNJUDGED),
    "type doubling": (rebound("1", "{x: x}", 40, "true"), UNJUDGED),
    "macro doubling": ("optional.of(1)" + ".optMap(x, x)" * 14 + ".hasValue()", UNJUDGED),
    "macro doubling within the limit": (
        f"optional.of({'&&'.join(['0<1'] * 48)})" + ".optMap(x, x)" * 6 + ".value()",
        UNJUDGED,
    ),
    "a chain of type variables": (f"cel.bind(x, [], {filled('[]==x')})", MATCH),
    "a backtracking pattern": (f"!{MODEL}.matches('^(x+)+y$')", MATCH),
    "a huge pattern": (rf"{MODEL}.matches(r'\pL{{1000}}')", UNJUDGED),
    "many large patterns": (
        "||".join(rf"''.matches(r'\pL{{5}}{n}')" for n in range(350)),
        UNJUDGED,
    ),
    "a huge quantity": ("sign(quantity('1e999999999')) == 1", UNJUDGED),
    "a huge number": ("9" * 10_000 + " > 0", REJECTED),
    "unclosed strings": ('"""' + "'''\\\"" * 2000, REJECTED),
    "2,000 comparisons": (filled("0<1"), MATCH),
    "5,000 elements": (f"[{filled('0', ',')}].size() > 0", MATCH),
}

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    from function.selectors.judge import judge

    for name in sys.argv[1:]:
        print(judge(HOSTILE[name][0], DEVICE).verdict)
