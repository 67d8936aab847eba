version: "2"

run:
  build-tags: [conformance, realkops]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/kubewiz/kubewiz]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gochecknoinits, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Data flows one way: answers, Profile, Plan, then rows or files. See docs/architecture.md.
    depguard:
      rules:
        facts:
          files: ["**/defaults/catalog/*.go", "**/defaults/cidr/*.go", "**/defaults/cloud/*.go", "**/themes/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/kubewiz/kubewiz, desc: this package imports none of ours}
        engine:
          files: ["**/defaults/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/kubewiz/kubewiz/defaults/]
          deny:
            - {pkg: github.com/kubewiz/kubewiz, desc: the engine imports only its own packages of facts}
            - {pkg: github.com/charmbracelet, desc: the engine has no terminal}
            - {pkg: os, desc: the engine does no I/O}
            - {pkg: net/http, desc: the engine does no I/O}
        pure:
          files: ["**/wizard/*.go", "**/preview/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/kubewiz/kubewiz/defaults]
          deny:
            - {pkg: github.com/kubewiz/kubewiz, desc: this package imports only defaults}
            - {pkg: github.com/charmbracelet/bubble, desc: this package has no terminal}
        tui:
          files: ["**/tui/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/kubewiz/kubewiz/internal, desc: internal/cli hands tui the functions that do I/O}
        files:
          files: ["**/internal/profile/*.go", "**/internal/export/*.go", "**/internal/importer/*.go", "**/internal/kopsspec/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/kubewiz/kubewiz/defaults
            - github.com/kubewiz/kubewiz/internal/yaml/yamlfile
            - github.com/kubewiz/kubewiz/internal/yaml/document
            - github.com/kubewiz/kubewiz/internal/kopsspec
            - github.com/kubewiz/kubewiz/internal/yaml/nested
          deny:
            - {pkg: github.com/kubewiz/kubewiz, desc: this package imports only defaults and the YAML readers}
        dialogue:
          files: ["**/internal/host/*.go", "**/internal/linemode/*.go", "**/internal/report/*.go", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/kubewiz/kubewiz/internal/host, desc: internal/cli hands line mode its host}
            - {pkg: github.com/kubewiz/kubewiz/internal/linemode, desc: only internal/cli runs line mode}
            - {pkg: github.com/spf13/cobra, desc: commands and flags belong in internal/cli}
        main:
          files: ["${base-path}/main.go"]
          list-mode: lax
          allow: [github.com/kubewiz/kubewiz/internal/cli]
          deny:
            - {pkg: github.com/kubewiz/kubewiz, desc: main only calls internal/cli}
