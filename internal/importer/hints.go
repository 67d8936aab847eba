package importer

import "bytes"

// hints are the words without which no format, and no profile, claims a file.
func (l *Loader) hints() *wordSet {
	l.gatherHints.Do(func() { l.allHints.addHints(l.Readers) })
	return &l.allHints
}

func (s *wordSet) addHints(readers []*Reader) {
	s.add(profileHints...)
	for _, r := range readers {
		s.add(r.Hints...)
		for _, g := range r.Groups {
			s.add(g.Name)
			for _, kind := range g.Kinds {
				if g.Owner == "" {
					s.add(kind.Name)
				}
			}
		}
	}
}

// wordSet looks for many words in one pass over a text. A word has at least three bytes.
type wordSet struct {
	// starts is true for the hash of each word's first three bytes.
	starts [1 << 15]bool
	words  [][]byte
}

func hashStep(hash uint, next byte) uint { return (hash<<5 ^ uint(next)) % (1 << 15) }

func (s *wordSet) add(words ...string) {
	for _, word := range words {
		s.starts[hashStep(hashStep(uint(word[0]), word[1]), word[2])] = true
		s.words = append(s.words, []byte(word))
	}
}

func (s *wordSet) anyIn(text []byte) bool {
	var hash uint
	for i, next := range text {
		if hash = hashStep(hash, next); !s.starts[hash] || i < 2 {
			continue
		}
		for _, word := range s.words {
			if word[2] == next && bytes.HasPrefix(text[i-2:], word) {
				return true
			}
		}
	}
	return false
}
