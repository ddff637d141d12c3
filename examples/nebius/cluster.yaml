apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: research
spec:
  cluster:
    source: Nebius
    nebius: {clusterId: mk8scluster-e00abcdef, kubernetesVersion: "1.36"}
    access:
      secretRef: {name: research-kubeconfig}
      identitySecretRef: {name: nebius, key: credentials, type: NebiusServiceAccountCredentials}
  deletionPolicy: Protect
  nodePools:
  - name: h100
    className: h100
    nodeCount: 2
    fabric:
      type: InfiniBand
      infiniband: {fabric: fabric-2}
    replacement: {policy: CreateFirst}
