# For AKS, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-azure-containerservice
spec:
  package: xpkg.upbound.io/upbound/provider-azure-containerservice:v2.7.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-aks
spec:
  activate:
  - kubernetesclusternodepools.containerservice.azure.m.upbound.io
  - kubernetesclusters.containerservice.azure.m.upbound.io # For pools that find their cluster by label.
