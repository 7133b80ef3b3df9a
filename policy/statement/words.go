package statement

import "strings"

// Words is a set of keywords or names.
type Words map[string]bool

// NewWords makes a set from a list separated by white space.
func NewWords(list string) Words {
	set := Words{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// byWord turns lists of words into a look-up from each word to its list's key.
func byWord[K comparable](lists map[K]string) map[string]K {
	index := map[string]K{}
	for key, list := range lists {
		for word := range strings.FieldsSeq(list) {
			index[word] = key
		}
	}
	return index
}
