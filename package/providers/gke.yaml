# For GKE, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-gcp-container
spec:
  package: xpkg.upbound.io/upbound/provider-gcp-container:v3.0.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-gke
spec:
  activate:
  - nodepools.container.gcp.m.upbound.io
  - clusters.container.gcp.m.upbound.io # For pools that find their cluster by label.
