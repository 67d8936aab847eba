package document

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// ParseLastWins is ParseTemplate for a program that takes the last of two like keys at the top of a file, as Ansible does.
// The earlier ones are not read, and a rewrite leaves them as they are.
func ParseLastWins(path string, data []byte) (*File, error) {
	file, err := ParseTemplate(path, data)
	text, _ := yamlfile.Text(path, data) // If it is no text, err says so.
	var document yaml.Node
	if !yamlfile.IsDuplicateKey(err) || yaml.Unmarshal(text, &document) != nil {
		return file, err
	}
	masked, lines, overruled := placeholder.Mask(string(text)), map[string]int{}, map[string]int{}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if masked.Hide(lines[pair[0].Value]) {
			overruled[pair[0].Value] = lines[pair[0].Value]
		}
		lines[pair[0].Value] = pair[0].Line
	}
	t := &template{masked: masked.String(), spellings: map[string]string{}}
	if file, _ = Parse(path, []byte(t.masked)); file == nil {
		return nil, err
	}
	file.data, file.template, file.Overruled = data, t, overruled
	t.unmask(file.Documents)
	return file, nil
}
