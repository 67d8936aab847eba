//go:build !unix

package cli

import tea "github.com/charmbracelet/bubbletea"

// handleSuspend has nothing to do where there is no job control.
func handleSuspend(*tea.Program) (stop func()) { return func() {} }
