# For Vultr, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-vultr
spec:
  package: xpkg.upbound.io/upbound/provider-vultr:v1.0.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-vultr
spec:
  activate:
  - kubernetesnodepools.vke.vultr.m.upbound.io
  - kubernetes.vke.vultr.m.upbound.io # For pools that find their cluster by label.
