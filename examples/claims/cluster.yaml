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
  # Label its nodes modelplane.ai/pool=l4.
  - {name: l4, className: l4}
  - {name: h100, className: h100}
  claims:
  - name: llama-70b
    devices:
    - name: gpu
      count: 4
      selectors:
      - cel: device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("70Gi")) >= 0
