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
	class := s.rules.Field(unescapeKey(text[keyStart:keyEnd]))
	if class == Visible || s.keepPlaces && class != Secret {
		return span{}
	}
	start = runEnd(text, start, isSpace)
	end := q.valueEnd(text, start)
	value := text[start:end]
	if class == Place && !q.opensAt(text, start) || len(value) <= len("false") && constants[strings.ToLower(string(value))] {
		return span{}
	}
	return span{start, end, string(text[keyEnd : closing+1])}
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
// and the value of an Authorization header.
func (s *Screen) findAssignment(text []byte, at int) span {
	keyStart := runStart(text, at, longestKey, isTokenByte)
	key, start := string(text[keyStart:at]), at+1
	if text[at] == ':' {
		if !strings.EqualFold(key, "authorization") && !strings.EqualFold(key, "x-api-key") {
			return span{}
		}
		start = runEnd(text, start, isSpace)
		if scheme := runEnd(text, start, isLetter); scheme < len(text) && text[scheme] == ' ' && authSchemes[strings.ToLower(string(text[start:scheme]))] {
			start = scheme + 1
		} else if runEnd(text, start, isURIByte)-start < 16 {
			return span{}
		}
	} else if key == "" || s.rules.Field(key) != Secret {
		return span{}
	}
	if q := (quoting{mark: '\''}); q.opensAt(text, start) {
		return span{start, q.stringEnd(text, start), "'"}
	}
	if q := (quoting{mark: '"'}); q.opensAt(text, start) && start+1 < len(text) && !strings.ContainsRune(",}]", rune(text[start+1])) {
		return span{start, q.stringEnd(text, start), `"`}
	}
	return span{start: start, end: runEnd(text, start, func(c byte) bool { return isURIByte(c) && c != '&' && c != ';' })}
}

var authSchemes = map[string]bool{"basic": true, "bearer": true, "token": true, "digest": true, "negotiate": true, "apikey": true}
