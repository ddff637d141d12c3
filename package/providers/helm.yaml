# For an InferenceCluster with dra.installDrivers, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-helm
spec:
  package: xpkg.upbound.io/upbound/provider-helm:v1.4.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-helm
spec:
  activate:
  - releases.helm.m.crossplane.io
