# For EKS, beside kubernetes.yaml.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-aws-eks
spec:
  package: xpkg.upbound.io/upbound/provider-aws-eks:v2.6.0
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-aws-ec2
spec:
  package: xpkg.upbound.io/upbound/provider-aws-ec2:v2.6.0
---
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: upbound-provider-aws-iam
spec:
  package: xpkg.upbound.io/upbound/provider-aws-iam:v2.6.0
---
apiVersion: apiextensions.crossplane.io/v1alpha1
kind: ManagedResourceActivationPolicy
metadata:
  name: gpupools-eks
spec:
  activate:
  - nodegroups.eks.aws.m.upbound.io
  - clusterauths.eks.aws.m.upbound.io
  - launchtemplates.ec2.aws.m.upbound.io
  - roles.iam.aws.m.upbound.io
  - rolepolicyattachments.iam.aws.m.upbound.io
  - clusters.eks.aws.m.upbound.io # For pools that find their cluster by label.
  - subnets.ec2.aws.m.upbound.io # And their subnets.
