"""Crossplane, its providers and the clouds, played in process against a clock.

`plane` is Crossplane, and `store` is its API server. `upjet` runs the cloud providers, each of
which `clouds` describes, and `workload` runs provider-kubernetes. `machines` is the truth: the
pools and nodes that really exist, which the function never sees.

Where the providers' source or the clouds' guides leave room, the simulator takes the worst case.
"""
