package main

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func TestThePictureShowsAHighlightedChange(t *testing.T) {
	var picture struct {
		Words []string `xml:"text"`
	}
	testkit.Must(t, xml.Unmarshal([]byte(svg(screen())), &picture))
	for _, word := range []string{"Networking", "dual", "~", "kube-controller-manager", "node-cidr-mask-size-ipv6:"} {
		if !slices.Contains(picture.Words, word) {
			t.Errorf("the picture lacks %q: %v", word, picture.Words)
		}
	}
}
