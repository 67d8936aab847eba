package main

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// The script's keys must still lead where they did when the questions change.
func TestTheRecordingTellsItsStory(t *testing.T) {
	frames := record()
	for at, text := range map[int]string{0: "What do you want", stillScreen: "node-cidr-mask-size-ipv6", 7: "overlaps", 10: "▸ Metrics", 11: "enter writes"} {
		if screen := ansi.Strip(frames[at].screen); !strings.Contains(screen, text) {
			t.Errorf("screen %d lacks %q:\n%s", at, text, screen)
		}
	}
	var picture struct {
		Frames []struct{} `xml:"g"`
	}
	if testkit.Must(t, xml.Unmarshal([]byte(svg(frames)), &picture)); len(picture.Frames) != len(frames) {
		t.Errorf("%d of %d screens were drawn", len(picture.Frames), len(frames))
	}
}
