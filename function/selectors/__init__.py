"""Kubernetes' DRA selector language: admit a selector, judge it on a device, say what to fix.

`judge` is the entry point, and importing it loads cel-python. `device`, `literal`, `quantity`,
`semver` and `verdict` need only the standard library, so that a server which meets no selector
never pays for that.
"""
