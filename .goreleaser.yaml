# `goreleaser release --snapshot --clean` builds every package into dist/.
version: 2
project_name: rlhf

before:
  hooks:
    - go run ./packaging/manuals .cache/manuals

builds:
  - main: ./cmd/rlhf
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # Without -trimpath a snapshot shares Go's build cache with ordinary builds.
    flags: [-buildvcs=true, "-trimpath={{ not .IsSnapshot }}"]
    # CI cannot run these, and checks in half the time that they compile.
    gcflags: ['{{ if and (isEnvSet "ONLY_LINUX_OPTIMISED") (ne .Os "linux") }}all=-N -l -dwarf=false{{ end }}']
    ldflags: ["-s -w -X rlhf/internal/cli.version=v{{ .Version }}"]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - src: .cache/manuals/completions
        dst: completions
      - src: .cache/manuals/man
        dst: man

nfpms:
  - formats: [deb]
    maintainer: The rlhf authors
    description: |-
      Correct your coding agent once
      rlhf notices your corrections, keeps them as lessons on this machine,
      and reminds the agent when they matter.
    license: MIT
    section: devel
    recommends: [ca-certificates, git]
    contents:
      - src: .cache/manuals/completions/rlhf.bash
        dst: /usr/share/bash-completion/completions/rlhf
      - src: .cache/manuals/completions/_rlhf
        dst: /usr/share/zsh/vendor-completions/_rlhf
      - src: .cache/manuals/completions/rlhf.fish
        dst: /usr/share/fish/vendor_completions.d/rlhf.fish
      - src: .cache/manuals/man/*.1.gz
        dst: /usr/share/man/man1/
      - src: LICENSE
        dst: /usr/share/doc/rlhf/copyright

checksum:
  name_template: checksums.txt

# In a clone with no remote, goreleaser calls the commit "none".
snapshot:
  version_template: '{{ .Version }}-snapshot{{ if ne .ShortCommit "none" }}.{{ .ShortCommit }}{{ end }}'

# Nothing is published from here.
release:
  disable: true
