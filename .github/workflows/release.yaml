name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: write
  packages: write

defaults:
  run:
    shell: bash

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      VERSION: ${{ github.ref_name }}
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false

    - name: Check the tag against pyproject.toml
      run: grep --fixed-strings --line-regexp "version = \"${VERSION#v}\"" pyproject.toml

    # The repository variable REGISTRY, such as xpkg.example.com/acme, overrides GitHub's own.
    - name: Choose the registry
      id: registry
      env:
        GIVEN: ${{ vars.REGISTRY || format('ghcr.io/{0}', github.repository_owner) }}
      run: |
        echo "REGISTRY=${GIVEN,,}" >>"$GITHUB_ENV"
        echo "host=${GIVEN%%/*}" >>"$GITHUB_OUTPUT"

    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false

    - name: Install the tools
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq buildah qemu-user-static
        go install github.com/crossplane/cli/v2/cmd/crossplane@v2.5.0

    - name: Build
      run: |
        mkdir -p dist
        for arch in amd64 arm64; do
          buildah build --platform "linux/$arch" --tag "docker-archive:dist/$arch.tar" .
        done
        scripts/build-packages "$REGISTRY" "$VERSION" dist/amd64.tar dist/arm64.tar

    - uses: docker/login-action@v3
      with:
        registry: ${{ steps.registry.outputs.host }}
        username: ${{ vars.REGISTRY_USERNAME || github.actor }}
        # GitHub's token goes to GitHub's registry only.
        password: ${{ steps.registry.outputs.host == 'ghcr.io' && github.token || secrets.REGISTRY_PASSWORD }}

    # The Function goes first: a Configuration installed without it would take an older one.
    - name: Push
      run: |
        crossplane xpkg push -f dist/function-amd64.xpkg,dist/function-arm64.xpkg \
          "$REGISTRY/function-gpupools:$VERSION"
        crossplane xpkg push -f dist/configuration.xpkg "$REGISTRY/configuration-gpupools:$VERSION"

    - name: Publish the install manifest
      env:
        GH_TOKEN: ${{ github.token }}
      run: gh release create "$VERSION" --verify-tag --generate-notes dist/install.yaml
