package input

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map calls work for each item, on all cores, and returns the results in order.
func Map[T, R any](items []T, work func(*T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = work(&items[i])
			}
		})
	}
	workers.Wait()
	return results
}
