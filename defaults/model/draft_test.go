package model

import (
	"errors"
	"io"
	"strconv"
	"testing"
)

func TestADraftJoinsItsPartsInOrder(t *testing.T) {
	draft, want := Draft{Path: "long.yaml"}, ""
	for i := range 50 {
		if file, err := draft.File(); err != nil || file.Path != draft.Path || string(file.Content) != want {
			t.Fatalf("%d parts came to %q, %v", i, file.Content, err)
		}
		line := strconv.Itoa(i) + "\n"
		draft.Parts, want = append(draft.Parts, func() ([]byte, error) { return []byte(line), nil }), want+line
	}
	draft.Parts[7] = func() ([]byte, error) { return nil, io.ErrShortWrite }
	if _, err := draft.File(); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a part's failure came to %v", err)
	}
}
