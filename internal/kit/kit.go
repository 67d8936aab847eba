// Package kit writes what lies between empty machines and Ready nodes: a script for each pool, the add-ons'
// files, and the runbook. The values come from the plan; a format adds the steps that are its installer's own.
package kit

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

// Folder holds, on each node, the installer's own files and what the prepare script found out.
const Folder = "/etc/kubernetes/kubewiz"

const runbookFile = "RUNBOOK.md"

// Installer is a format's share of the kit. Either part may be nil.
type Installer struct {
	// Write adds the files that only the runbook needs.
	Write func(*export.Files)
	// Runbook adds the steps from prepared machines to a running cluster. Without it, the printed steps are used.
	Runbook func(*Runbook)
}

// Around returns a writer for plans with a kit. It adds the kit's files, and prints a summary in place of the steps.
func Around(writer *export.Writer, installer Installer) *export.Writer {
	return &export.Writer{Write: func(files *export.Files) { write(files, writer, installer) }, Steps: summary}
}

func write(files *export.Files, writer *export.Writer, installer Installer) {
	writer.Write(files)
	if installer.Write != nil {
		installer.Write(files)
	}
	addAddOns(files)
	for _, machines := range files.Plan.Kit.Machines {
		addSystemFiles(files, machines)
	}
	byPool := map[string][]export.File{}
	for _, file := range files.List() {
		byPool[file.Pool] = append(byPool[file.Pool], file)
	}
	for _, machines := range files.Plan.Kit.Machines {
		addPreparation(files, machines, byPool[machines.Pool])
	}

	file := files.InOutput("", runbookFile, export.Runbook, "lists every step to a running cluster")
	file.Header = ""
	files.AddParts(file, func() ([]byte, error) { return newRunbook(files.Plan, writer, installer, byPool).markdown(), nil })
}

func summary(s *export.Steps) {
	s.Add("Follow " + s.Path(runbookFile) + ". It has every step to Ready nodes, with the machine to run it on and a check.")
	if machines := s.Plan.Kit.Machines; len(machines) > 0 {
		s.Add(fmt.Sprintf("If the machines do not exist yet, give each %s as its user data. They then prepare themselves.", s.Path(cloudInitFile("POOL"))))
	}
}

func addOnsFor(plan *model.Plan, role model.AddOnRole) (found []model.AddOn) {
	for _, addOn := range plan.Kit.AddOns {
		if addOn.Role == role {
			found = append(found, addOn)
		}
	}
	return found
}
