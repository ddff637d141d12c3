apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: edge
spec:
  cluster:
    source: Vultr
    vultr: {region: ewr, clusterId: 11111111-2222-3333-4444-555555555555, kubernetesVersion: v1.36.6+1}
  deletionPolicy: Protect
  nodePools:
  - name: l40s
    className: l40s
    nodeCount: 1
    maxNodeCount: 4
    labels: {team: vision}
    taints:
    - {key: team, value: vision, effect: NoSchedule}
