// A module of its own, so that kubewiz does not depend on what this tool needs.
module github.com/kubewiz/kubewiz/internal/dev/apidiff

go 1.26.0

require golang.org/x/exp v0.0.0-20261121134650-e1094eeca1b5

require golang.org/x/tools v0.53.0 // indirect
