apiVersion: v1
kind: Pod
metadata:
  name: smoke
spec:
  restartPolicy: Never
  containers:
  - name: app
    image: nvidia/cuda:12.8.0-base-ubuntu24.04
    command: [nvidia-smi, -L]
    resources:
      limits:
        modelplane.ai/l4: 2
