apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: lab
spec:
  cluster:
    source: Existing
    existing:
      secretRef: {name: lab-kubeconfig}
      kubernetesVersion: "1.36"
  nodePools:
  # Label its nodes modelplane.ai/pool=h100.
  - {name: h100, className: h100}
