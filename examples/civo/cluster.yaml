apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: demo
spec:
  cluster:
    source: Civo
    civo: {region: LON1, clusterId: 11111111-2222-3333-4444-555555555555, kubernetesVersion: 1.36.0-k3s1}
  deletionPolicy: Protect
  nodePools:
  - {name: l40s, className: l40s}
  - {name: cpu, className: medium, nodeCount: 2}
  dra:
    installDrivers: true
