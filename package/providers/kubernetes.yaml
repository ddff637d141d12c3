# Every InferenceCluster needs this, and one whose source is Existing needs no other.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-kubernetes
spec:
  package: xpkg.upbound.io/upbound/provider-kubernetes:v1.3.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-kubernetes
spec:
  activate:
  - objects.kubernetes.m.crossplane.io
