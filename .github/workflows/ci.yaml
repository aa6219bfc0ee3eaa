# docs/images.md lists the variables and secrets that this reads.
name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions: {}

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: read
    container:
      image: node:24-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm test
      - run: npm run test:sidero
      - run: npm run test:racks
      - name: The console in Chromium
        run: |
          apt-get -qq update && apt-get -qq install --yes --no-install-recommends chromium fonts-dejavu-core
          npm run test:console
      - name: Install the command from a tarball and from git
        run: |
          git config --global --add safe.directory '*'
          npm run test:install

  lab:
    # A pull request may come from anyone, so it never gets a runner of your own.
    runs-on: ${{ github.event_name == 'push' && vars.LAB_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 90
    permissions:
      contents: read
    container:
      image: node:24-bookworm
      # The lab makes namespaces and mounts. Image stores cannot lie on the container's own overlay.
      options: --init --privileged --volume /tmp --volume /var/lib/containers
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Run every suite that this kernel allows
        run: |
          mapfile -t suites < <(find e2e/lab -name '*.test.ts' -printf '%P\n' | sed 's/[.]test[.]ts$//')
          if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
            echo "::warning::The suite chart was not run. Set LAB_RUNNER to a runner with cgroup v1."
            mapfile -t suites < <(printf '%s\n' "${suites[@]}" | grep --invert-match --line-regexp chart)
          fi
          npm run test:lab -- "${suites[@]}"

  publish:
    if: github.ref_type == 'tag'
    needs: [test, lab]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write
    container:
      image: node:24-bookworm
      options: --init --privileged --volume /var/lib/containers
    env:
      REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
      # One login serves buildah and helm.
      REGISTRY_AUTH_FILE: /run/registry-login.json
      HELM_REGISTRY_CONFIG: /run/registry-login.json
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install buildah
        run: apt-get update -qq && apt-get install --yes --no-install-recommends buildah
      - name: Log in
        env:
          LOGIN: ${{ vars.REGISTRY_USER || github.actor }}
          PASSWORD: ${{ vars.REGISTRY_USER && secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          : "${REPOSITORY:?Set the repository variable IMAGE_REPOSITORY to HOST/PATH.}"
          printenv PASSWORD | buildah login --username "$LOGIN" --password-stdin "${REPOSITORY%%/*}"
      - name: Publish the images and the chart
        run: npm run pnpm -- exec node packages/images/src/release-main.ts "$GITHUB_REF_NAME" "$REPOSITORY"

  release:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Generate clusterctl's files
        env:
          REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
        run: npm run clusterctl-files -- "$REPOSITORY" "$RUNNER_TEMP/clusterctl"
      - name: Attach them to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload --clobber "$GITHUB_REF_NAME" "$RUNNER_TEMP"/clusterctl/*/*/*.yaml
