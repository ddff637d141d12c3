# For Nebius, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-nebius
spec:
  package: xpkg.upbound.io/upbound/provider-nebius:v1.0.1
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-nebius
spec:
  activate:
  - nodegroups.mk8s.nebius.m.upbound.io
  - gpuclusters.compute.nebius.m.upbound.io
  - clusters.mk8s.nebius.m.upbound.io # For pools that find their cluster by label.
