package input

import "bytes"

// WordSet looks for many words in one pass over a text. A word has at least three bytes.
type WordSet struct {
	// starts is true for the hash of each word's first three bytes.
	starts [1 << 15]bool
	words  [][]byte
}

func hashStep(hash uint, next byte) uint { return (hash<<5 ^ uint(next)) % (1 << 15) }

// Add adds words to look for.
func (s *WordSet) Add(words ...string) {
	for _, word := range words {
		s.starts[hashStep(hashStep(uint(word[0]), word[1]), word[2])] = true
		s.words = append(s.words, []byte(word))
	}
}

// AnyIn reports whether the text has one of the words.
func (s *WordSet) AnyIn(text []byte) bool {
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
