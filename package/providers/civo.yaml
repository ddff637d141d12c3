# For Civo, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-civo
spec:
  package: xpkg.upbound.io/upbound/provider-civo:v1.0.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-civo
spec:
  activate:
  - nodepools.kubernetes.civo.m.upbound.io
  - clusters.kubernetes.civo.m.upbound.io # For pools that find their cluster by label.
