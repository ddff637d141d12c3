apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: serving
spec:
  cluster:
    source: AKS
    aks:
      location: eastus
      clusterId: /subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/ml/providers/Microsoft.ContainerService/managedClusters/serving
      kubernetesVersion: "1.36"
  deletionPolicy: Protect
  nodePools:
  - name: a100-spot
    className: a100
    capacityType: Spot
    zones: ["1", "2"]
    nodeCount: 1
    maxNodeCount: 8
    tags: {team: serving}
  - name: mi300x
    className: mi300x
