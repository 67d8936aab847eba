package model

import (
	"bytes"
	"errors"
	"runtime"
	"sync"
)

// Draft is a File whose content is made only as far as it is asked for.
type Draft struct {
	Path string
	// Parts each make some whole lines, in order. They may be called at the same time.
	Parts []func() ([]byte, error)
}

// File makes all of the content, on all cores.
func (d Draft) File() (File, error) {
	made, failures := make([][]byte, len(d.Parts)), make([]error, len(d.Parts))
	workers := max(1, min(runtime.GOMAXPROCS(0), len(d.Parts)/partsPerWorker))
	work := func(first int) {
		for i := first; i < len(d.Parts); i += workers {
			made[i], failures[i] = d.Parts[i]()
		}
	}
	var others sync.WaitGroup
	for first := 1; first < workers; first++ {
		others.Go(func() { work(first) })
	}
	work(0)
	others.Wait()
	return File{Path: d.Path, Content: bytes.Join(made, nil)}, errors.Join(failures...)
}

// partsPerWorker is the fewest that repay a goroutine.
const partsPerWorker = 4
