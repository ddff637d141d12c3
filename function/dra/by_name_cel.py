"""The fixed part of the request-by-name policies. by_name.py supplies the tables it reads."""

from function.core.names import DOMAIN, POOL_LABEL


def _line(expression: str) -> str:
    return " ".join(expression.split())


_POD = """(request.kind.kind == "Pod" ? dyn(object).spec :
    request.kind.kind == "CronJob" ? dyn(object).spec.jobTemplate.spec.template.spec :
    dyn(object).spec.template.spec)"""

MATCH_CONDITIONS = {
    # A pod that asks for nothing of ours never reaches an expression that could fail.
    "asks-by-name": _line(f"""
        [{_POD}].exists(pod,
          (pod.?containers.orValue([]) + pod.?initContainers.orValue([])).exists(c,
            c.?resources.?limits.orValue({{}}).exists(k, k.startsWith("{DOMAIN}/"))))"""),
    # Withdrawing an offer must not block scaling or deleting what already uses it.
    "new-or-template-changed": _line("""
        oldObject == null || (request.kind.kind == "CronJob"
          ? dyn(object).spec.jobTemplate != dyn(oldObject).spec.jobTemplate
          : dyn(object).spec.template != dyn(oldObject).spec.template)"""),
}

# An ask is [container's path, its role, its name, class, amount, amount in its requests].
# CEL cannot flatten a list here, hence the join and the split.
JUDGE = {
    "pod": _line(_POD),
    "containers": _line("""
        variables.pod.containers.transformList(i, c,
          [dyn("/spec/containers/" + string(i)), dyn("app"), dyn(c)]) +
        variables.pod.?initContainers.orValue([]).transformList(i, c,
          [dyn("/spec/initContainers/" + string(i)),
           dyn(c.?restartPolicy.orValue("") == "Always" ? "sidecar" : "init"), dyn(c)])"""),
    "asks": _line(f"""
        variables.containers.map(s, s[2].?resources.?limits.orValue({{}})
          .filter(k, k.startsWith("{DOMAIN}/") && string(s[2].resources.limits[k]) != "0")
          .map(k, [string(s[0]), string(s[1]), string(s[2].name),
                   string(k).substring({len(DOMAIN) + 1}), string(s[2].resources.limits[k]),
                   string(s[2].resources.?requests[?k].orValue(""))].join(" ")).join(","))
        .join(",").split(",").filter(a, a != "").map(a, a.split(" "))"""),
    "mistakes": _line("""
        variables.asks.map(a,
          !(a[3] in variables.amounts)
            ? "container " + a[2] + ": there is no class " + a[3] + "; the classes are " +
              variables.classes :
          !(a[4] in variables.amounts[a[3]])
            ? "container " + a[2] + ": " + a[3] + " does not come in " + a[4] +
              "; ask for one of " + variables.amounts[a[3]].join(", ") :
          !(a[5] in ["", a[4]])
            ? "container " + a[2] + ": its request and its limit of " + a[3] + " must be equal" :
          !(request.namespace in variables.namespaces)
            ? "namespace " + request.namespace + " has no claim templates; add it to " +
              "spec.dra.namespaces of the InferenceCluster" : ""
        ).filter(m, m != "")"""),
    "pools": _line(f"""
        variables.poolsOf[variables.asks[0][3]].filter(p,
          variables.asks.all(a, p in variables.poolsOf[a[3]]) &&
          variables.pod.?nodeSelector[?"{POOL_LABEL}"].orValue(p) == p)"""),
    "refusal": _line("""
        size(variables.mistakes) > 0 ? variables.mistakes[0] :
        size(variables.asks) > 0 && size(variables.pools) == 0
          ? "no one pool has all that the pod asks for and is allowed by its nodeSelector: " +
            variables.asks.map(a, a[3] + " is in " + variables.poolsOf[a[3]].join(", ")).join("; ")
          : "" """),
}

VALIDATIONS = [
    {
        "expression": 'variables.refusal == ""',
        "messageExpression": "variables.refusal",
        "reason": "Forbidden",
    },
    {
        # Nothing else would rewrite this pod, and it would be Pending for ever.
        "expression": _line("""
            request.kind.kind != "Pod" || size(variables.asks) == 0 || variables.refusal != "" """),
        "message": "the MutatingAdmissionPolicy that serves requests by name is not active",
        "reason": "Forbidden",
    },
]

_REQUIRED = "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution"
_TERMS = "?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution"

REWRITE = {
    # Whose claim each ask uses. An init container ends before the app starts, so it borrows the
    # app's if they ask for the same, and otherwise shares one with its fellows.
    "owners": _line("""
        variables.asks.map(a, a[3] + "-" + a[4] + " " + (
          a[1] != "init" || a[3] in variables.unlendable ? a[0] :
          (variables.asks.filter(b, b[1] == "app" && b[3] == a[3] && b[4] == a[4]).map(b, b[0]) +
           ["init"])[0]))"""),
    "claims": _line("""
        variables.owners.map(owner, "by-name-" + string(
          size(variables.pod.?resourceClaims.orValue([])) + variables.owners.indexOf(owner)))"""),
    "terms": f"variables.pod.{_TERMS}.?nodeSelectorTerms.orValue([])",
}


def _add_if_absent(field: str, path: str, value: str) -> str:
    patch = f'JSONPatch{{op: "add", path: "{path}", value: {value}}}'
    return f"(variables.pod.{field}.hasValue() ? [] : [{patch}])"


PATCH = _line(f"""
    size(variables.asks) == 0 || variables.refusal != ""
      ? [JSONPatch{{op: "test", path: "/kind", value: "Pod"}}] :

    variables.asks.map(a, JSONPatch{{op: "remove",
      path: a[0] + "/resources/limits/{DOMAIN}~1" + a[3]}}) +
    variables.asks.filter(a, a[5] != "").map(a, JSONPatch{{op: "remove",
      path: a[0] + "/resources/requests/{DOMAIN}~1" + a[3]}}) +

    variables.containers
      .filter(s, variables.asks.exists(a, a[0] == s[0]) && !has(s[2].resources.claims))
      .map(s, JSONPatch{{op: "add", path: string(s[0]) + "/resources/claims", value: []}}) +
    variables.asks.transformList(i, a, JSONPatch{{op: "add", path: a[0] + "/resources/claims/-",
      value: {{"name": string(variables.claims[i])}}}}) +
    {_add_if_absent("?resourceClaims", "/spec/resourceClaims", "[]")} +
    variables.asks.transformList(i, a, variables.owners.indexOf(variables.owners[i]) == i,
      JSONPatch{{op: "add", path: "/spec/resourceClaims/-", value: {{
        "name": string(variables.claims[i]),
        "resourceClaimTemplateName": string(a[3] + "-" + a[4])}}}}) +

    {_add_if_absent("?affinity", "/spec/affinity", "{}")} +
    {_add_if_absent("?affinity.?nodeAffinity", "/spec/affinity/nodeAffinity", "{}")} +
    (size(variables.terms) > 0 ? [] :
      [JSONPatch{{op: "add", path: "{_REQUIRED}", value: {{"nodeSelectorTerms": [{{}}]}}}}]) +
    (size(variables.terms) > 0 ? variables.terms : [{{}}]).transformList(i, term,
      JSONPatch{{op: "add", path: "{_REQUIRED}/nodeSelectorTerms/" + string(i) +
        "/matchExpressions" + (has(dyn(term).matchExpressions) ? "/-" : ""),
        value: [{{"key": dyn("{POOL_LABEL}"), "operator": dyn("In"),
                 "values": dyn(variables.pools)}}]
          .map(pin, has(dyn(term).matchExpressions) ? dyn(pin) : dyn([pin]))[0]}}) +

    {_add_if_absent("?tolerations", "/spec/tolerations", "[]")} +
    variables.taints.filter(t, t.exists(i, pool, i > 1 && pool in variables.pools))
      .map(t, JSONPatch{{op: "add", path: "/spec/tolerations/-",
        value: {{"key": string(t[0]), "operator": "Exists", "effect": string(t[1])}}}})""")
