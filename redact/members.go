package redact

import (
	"bytes"
	"strconv"
	"strings"
)

// longestKey bounds the look back from a separator.
const longestKey = 256

// findMember returns the value after the : or = at text[at], if the name before it is hidden.
func (s *Screen) findMember(text []byte, at int) span {
	if at == 0 || isDigit(text[at-1]) && text[at] == ':' {
		return span{}
	}
	if found := s.findQuotedMember(text, at); found.end > found.start {
		return found
	}
	return s.findAssignment(text, at)
}

// findQuotedMember reads "key": value wherever it stands: in JSON, in an error
// that quotes some, in JSON escaped inside a string, or in hstore's "key"=>value.
func (s *Screen) findQuotedMember(text []byte, at int) span {
	closing := runStart(text, at, len(text), isSpace) - 1
	if closing < 1 || text[closing] != '"' && text[closing] != '\'' {
		return span{}
	}
	start := at + 1
	if text[at] == '=' {
		if start == len(text) || text[start] != '>' {
			return span{}
		}
		start++
	}
	keyEnd := runStart(text, closing, 15, func(c byte) bool { return c == '\\' })
	q := quoting{mark: text[closing], escapes: closing - keyEnd}
	keyStart := runStart(text, keyEnd, longestKey, func(c byte) bool { return c != q.mark })
	key := unescapeKey(text[keyStart:keyEnd])
	class := s.rules.Field(key, s.owners...)
	if class == Visible || s.keepPlaces && class != Secret {
		return span{}
	}
	start = runEnd(text, start, isSpace)
	if class == Place && !q.opensAt(text, start) {
		return span{}
	}
	end := q.valueEnd(text, start)
	if value := text[start:end]; len(value) <= len("false") && constants[strings.ToLower(string(value))] || isTally(key, value) {
		return span{}
	}
	return span{start, end, string(text[keyEnd : closing+1])}
}

// isTally tells "tokens": 512 and pass=3 from the secrets that have those names.
func isTally(key string, value []byte) bool {
	return len(value) <= 9 && secretAlone[strings.ToLower(key)] && runEnd(value, 0, isDigit) == len(value)
}

var constants = map[string]bool{"null": true, "true": true, "false": true, "none": true}

func unescapeKey(key []byte) string {
	if bytes.IndexByte(key, '\\') < 0 {
		return string(key)
	}
	text := string(key)
	for strings.Contains(text, `\\`) {
		text = strings.ReplaceAll(text, `\\`, `\`)
	}
	if plain, err := strconv.Unquote(`"` + text + `"`); err == nil {
		return plain
	}
	return text
}

// quoting is how strings are written at one depth of JSON inside strings.
type quoting struct {
	mark byte
	// escapes counts the backslashes before each quotation mark.
	escapes int
}

func (q quoting) opensAt(text []byte, at int) bool {
	return at+q.escapes < len(text) && text[at+q.escapes] == q.mark && runEnd(text, at, func(c byte) bool { return c == '\\' }) == at+q.escapes
}

// stringEnd returns the end of the string that opens at text[at], or of the text if it is cut.
func (q quoting) stringEnd(text []byte, at int) int {
	backslashes := 0
	for i := at + q.escapes + 1; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			backslashes++
			continue
		case text[i] == q.mark && backslashes%(2*q.escapes+2) == q.escapes:
			return i + 1
		}
		backslashes = 0
	}
	return len(text)
}

func (q quoting) valueEnd(text []byte, at int) int {
	depth := 0
	for i := at; i < len(text); i++ {
		switch c := text[i]; {
		case q.opensAt(text, i):
			if i = q.stringEnd(text, i) - 1; depth == 0 {
				return i + 1
			}
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}' || c == ']' || c == '\n'):
			return i
		case c == '}' || c == ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// findAssignment reads password=x, as in a connection string or a URL's query,
// password: x where x is no ordinary word, and the value of an Authorization header.
func (s *Screen) findAssignment(text []byte, at int) span {
	keyEnd := runStart(text, at, 1, isSpace)
	key := string(text[runStart(text, keyEnd, longestKey, func(c byte) bool { return isTokenByte(c) || c >= 0x80 }):keyEnd])
	if key == "" || s.rules.Field(key, s.owners...) != Secret {
		return span{}
	}
	start := at + 1
	if text[at] == ':' || keyEnd < at {
		start = runEnd(text, start, func(c byte) bool { return c == ' ' })
	}
	for _, mark := range []byte{'\'', '"'} {
		// In JSON, a quotation mark before a comma or bracket ends the string that the key is in.
		if q := (quoting{mark: mark}); q.opensAt(text, start) && start+1 < len(text) && (mark != '"' || !strings.ContainsRune(",}]", rune(text[start+1]))) {
			return span{start, q.stringEnd(text, start), string(mark)}
		}
	}
	scheme := runEnd(text, start, isLetter)
	hasScheme := scheme < len(text) && text[scheme] == ' ' && authSchemes[strings.ToLower(string(text[start:scheme]))]
	if hasScheme {
		start = scheme + 1
	}
	value := text[start:runEnd(text, start, func(c byte) bool { return isURIByte(c) && c != '&' && c != ';' })]
	// Spaces mean prose or SQL, where the next word is seldom a secret.
	inProse := text[at] == ':' || keyEnd < at && (start+len(value) == len(text) || text[start+len(value)] != ';')
	if isTally(key, value) || inProse && !hasScheme && (!bytes.ContainsAny(value, "0123456789!#$%*+@^") || len(value) < 4 || value[0] == ':') {
		return span{}
	}
	return span{start: start, end: start + len(value)}
}

var authSchemes = map[string]bool{"basic": true, "bearer": true, "token": true, "digest": true, "negotiate": true, "apikey": true}
