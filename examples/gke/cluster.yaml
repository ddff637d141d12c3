apiVersion: modelplane.ai/v1alpha1
kind: InferenceCluster
metadata:
  name: prod
spec:
  cluster:
    source: GKE
    gke: {region: us-central1, clusterName: prod, project: acme, kubernetesVersion: "1.36"}
    access:
      # GKE's kubeconfig holds no credential of its own.
      secretRef: {name: prod-kubeconfig}
      identitySecretRef: {name: gcp-credentials, key: credentials.json}
  deletionPolicy: Protect
  nodePools:
  - name: l4
    className: l4
    zones: [us-central1-a]
    nodeCount: 1
    minNodeCount: 0
    maxNodeCount: 4
