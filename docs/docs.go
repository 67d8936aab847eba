// Package docs holds the part of the manual that the program prints, so that the two cannot differ.
package docs

import _ "embed"

// Diagnostics is the page that says what each code means.
//
//go:embed diagnostics.md
var Diagnostics string
