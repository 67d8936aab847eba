package cli

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// BenchmarkReplay is a whole replay of each example but for the process's start and the disk.
func BenchmarkReplay(b *testing.B) {
	for _, example := range testkit.Glob(b, "../../examples/*.yaml") {
		b.Run(filepath.Base(example), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if status := run([]string{"replay", example, "-o", "-"}, streams{out: io.Discard, err: io.Discard}); status != 0 {
					b.Fatal("exit status", status)
				}
			}
		})
	}
}
