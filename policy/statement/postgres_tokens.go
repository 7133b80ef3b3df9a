package statement

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
)

// tokenizePostgres splits text with PostgreSQL's own scanner.
func tokenizePostgres(sql string) ([]token, error) {
	scanned, err := pg.Scan(sql)
	if err != nil {
		return nil, postgresSyntaxError(sql, err)
	}
	tokens := make([]token, 0, len(scanned.Tokens)+1)
	for _, s := range scanned.Tokens {
		t := token{start: int(s.Start), end: max(int(s.End), int(s.Start))}
		t.text = sql[t.start:t.end]
		switch {
		case s.Token == pg.Token_SQL_COMMENT, s.Token == pg.Token_C_COMMENT:
			continue
		case s.Token == pg.Token_IDENT && strings.HasPrefix(t.text, `"`):
			t.kind, t.text = quotedToken, strings.ReplaceAll(t.text[1:len(t.text)-1], `""`, `"`)
		case s.Token == pg.Token_IDENT, s.KeywordKind != pg.KeywordKind_NO_KEYWORD:
			t.kind, t.key, t.text = wordToken, upperASCII(t.text), lowerASCII(t.text)
		case s.Token == pg.Token_SCONST, s.Token == pg.Token_USCONST:
			t.kind = stringToken
		case s.Token == pg.Token_ICONST, s.Token == pg.Token_FCONST, s.Token == pg.Token_PARAM:
			t.kind = numberToken
		default:
			t.kind, t.key = symbolToken, t.text
		}
		tokens = append(tokens, t)
	}
	return append(tokens, token{start: len(sql), end: len(sql)}), nil
}

func lowerASCII(s string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}, s)
}

// deepeningWords each add a level to the parse tree, as an operator does.
var deepeningWords = NewWords(`NOT IS ISNULL NOTNULL IN LIKE ILIKE SIMILAR BETWEEN COLLATE AT OPERATOR OVERLAPS`)

// checkPostgresDepth bounds the height of the parse tree from the tokens alone,
// because the C parser has no stack check and would take the process down.
func checkPostgresDepth(sql string) error {
	// No text this short can reach the limits by more than is harmless.
	if len(sql) <= 2*MaxNesting {
		return nil
	}
	tokens, err := tokenizePostgres(sql)
	if err != nil {
		return err
	}
	levels := []depthLevel{{}}
	for i, t := range tokens {
		level := &levels[len(levels)-1]
		// After a dot or AS, a keyword is only a name.
		if t.kind == wordToken && i > 0 && (tokens[i-1].key == "." || tokens[i-1].key == "AS") {
			continue
		}
		switch t.key {
		case "(", "[", "CASE":
			if t.key == "[" {
				level.operators++
			}
			if levels = append(levels, depthLevel{opener: t.key}); len(levels) > MaxNesting {
				return ErrTooDeep
			}
		case ")", "]", "END":
			// END, being also a column label, closes only a CASE.
			if len(levels) > 1 && (t.key != "END" || level.opener == "CASE") {
				height := level.height() + 1
				levels = levels[:len(levels)-1]
				outer := &levels[len(levels)-1]
				outer.inner = max(outer.inner, height)
			}
		case "UNION", "INTERSECT", "EXCEPT", "JOIN":
			level.joins++
		case "BETWEEN":
			level.operators++
			level.inBetween = true
		case ",", ";", "AND", "OR", "WHEN", "THEN", "ELSE", "SELECT", "WHERE", "ON":
			level.endItem(t.key)
		default:
			if t.kind == symbolToken && t.key != "." || deepeningWords[t.key] {
				level.operators++
			}
		}
	}
	total := 0
	for _, level := range levels {
		total += level.height()
	}
	if total > MaxChain {
		return ErrTooDeep
	}
	return nil
}

// depthLevel measures what stands between one pair of brackets.
type depthLevel struct {
	opener string
	// operators and inner belong to the list item being read.
	operators, inner int
	tallestItem      int
	joins            int
	inBetween        bool
}

func (l *depthLevel) height() int { return l.joins + max(l.tallestItem, l.operators+l.inner) }

// endItem starts a new count: lists, AND and OR are flat in the tree.
func (l *depthLevel) endItem(separator string) {
	if separator == "AND" && l.inBetween {
		l.inBetween = false
		return
	}
	l.tallestItem = max(l.tallestItem, l.operators+l.inner)
	l.operators, l.inner = 0, 0
}
