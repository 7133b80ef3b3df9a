package redact

import (
	"bytes"
	"slices"
	"strings"

	"sluice/policy/statement"
)

// This file finds the secrets that are typed into SQL. The SQL may be of any
// dialect and need not parse, so it is read by its tokens alone: a literal is
// secret when it shares a clause or list item with a secret name.

var (
	// clauseWords end one such item and start the next.
	clauseWords = statement.NewWords(", ; and or where from set select join on having limit order group union returning")
	// takingSecrets are followed by a password or a key.
	takingSecrets = statement.NewWords(`identified crypt encrypt decrypt aes_encrypt aes_decrypt pgp_sym_encrypt pgp_sym_decrypt hmac rekey`)
	// beforeValue are the tokens after which a "name" or a bare word may be a value.
	beforeValue = statement.NewWords("= > by like password identified")
)

// TypedSecrets returns SQL as it is logged, and the literals that were taken out of it.
func (r *Rules) TypedSecrets(sql string) (hidden string, secrets []string) {
	text := []byte(sql)
	spans := r.secretLiterals(text, true, 0)
	for _, s := range spans {
		secrets = append(secrets, sql[s.start:s.end])
	}
	return string(replace(text, spans)), secrets
}

// hideLiterals is for a definition or a plan, whose numbers and names stay.
func (r *Rules) hideLiterals(text []byte) []byte {
	return replace(text, r.secretLiterals(text, false, 0))
}

func (r *Rules) secretLiterals(text []byte, typed bool, depth int) (spans []span) {
	// Whether a backslash escapes a quote depends on the server, so both are tried.
	readings := []bool{false}
	if bytes.IndexByte(text, '\\') >= 0 {
		readings = append(readings, true)
	}
	for _, backslashes := range readings {
		tokens := tokenizeLoosely(text, backslashes)
		for i, secret := range r.secretItems(tokens) {
			t := tokens[i]
			if secret && t.end > t.start && r.isValue(tokens, i, typed) {
				spans = append(spans, t.span)
			} else if (t.kind == sqlComment || t.kind == sqlString && text[t.start-1] == '$') && depth < 2 {
				for _, inner := range r.secretLiterals(text[t.start:t.end], typed, depth+1) {
					spans = append(spans, span{start: t.start + inner.start, end: t.start + inner.end})
				}
			}
		}
	}
	return spans
}

func (r *Rules) isValue(tokens []sqlToken, i int, typed bool) bool {
	t, before, after := tokens[i], tokens[max(i-1, 0)], tokens[min(i+1, len(tokens)-1)]
	switch {
	case t.kind == sqlString:
		return !isJSONPath(tokens, i)
	case !typed || before.text == "." || after.text == "." && t.kind != sqlNumber:
		return false
	case t.kind == sqlQuoted:
		return beforeValue[before.text] || !r.secretAnywhere(t.text) && (before.text == "(" || before.text == ",")
	case t.kind == sqlWord:
		return (before.text == "=" || before.text == "by") && after.text != "(" && after.kind != sqlString && !constants[t.text] && !r.secretAnywhere(t.text)
	}
	return t.kind == sqlNumber
}

func isJSONPath(tokens []sqlToken, i int) bool {
	afterArrow := i > 1 && tokens[i-1].text == ">" && strings.Contains("->#", tokens[i-2].text) && tokens[i-2].kind == sqlSymbol
	return afterArrow || simplePath.MatchString(tokens[i].text)
}

// sqlLevel is the list item being read inside one pair of parentheses.
type sqlLevel struct {
	itemStart int
	// secret is set for the item; spreads when the enclosing item shares its secrets.
	secret, anySecret, spreads bool
	inBetween                  bool
}

// secretItems says of each token whether it shares an item with a secret name.
func (r *Rules) secretItems(tokens []sqlToken) []bool {
	// marks is +1 where a secret range starts and -1 where it ends; they may nest.
	marks := make([]int, len(tokens)+1)
	levels := []sqlLevel{{}}
	endItem := func(at int) {
		level := &levels[len(levels)-1]
		if level.secret {
			marks[level.itemStart]++
			marks[at]--
		}
		level.anySecret, level.secret, level.itemStart = level.anySecret || level.secret, false, at
	}
	for i, t := range tokens {
		level := &levels[len(levels)-1]
		keyword := t.kind == sqlWord || t.kind == sqlSymbol
		switch {
		case !keyword:
			level.secret = level.secret || r.namesSecret(tokens, i)
		case t.text == "(":
			// A table's column list holds separate items, and so does a subquery.
			definesTable := len(levels) == 1 && tokens[0].text == "create"
			levels = append(levels, sqlLevel{itemStart: i, spreads: !definesTable})
		case t.text == ")" && len(levels) > 1:
			endItem(i)
			levels = levels[:len(levels)-1]
			levels[len(levels)-1].secret = levels[len(levels)-1].secret || level.anySecret && level.spreads
		case t.text == "between":
			level.inBetween = true
		case t.text == "and" && level.inBetween:
			level.inBetween = false
		case clauseWords[t.text] && (t.text != "from" || i == 0 || tokens[i-1].text != "distinct"):
			level.spreads = level.spreads && t.text == ","
			endItem(i)
		case t.text == "into" || t.text == "insert" && i+1 < len(tokens) && tokens[i+1].text != "into":
			if from, inserts := r.insertedSecrets(tokens, i); inserts {
				marks[from]++
			}
		default:
			level.secret = level.secret || r.namesSecret(tokens, i)
		}
	}
	for ; len(levels) > 0; levels = levels[:len(levels)-1] {
		endItem(len(tokens))
	}
	secret, depth := make([]bool, len(tokens)), 0
	for i := range secret {
		depth += marks[i]
		secret[i] = depth > 0
	}
	return secret
}

func (r *Rules) namesSecret(tokens []sqlToken, i int) bool {
	switch t := tokens[i]; t.kind {
	case sqlWord, sqlQuoted:
		return takingSecrets[t.text] || r.secretAnywhere(t.original)
	case sqlString:
		// A key stands in a JSON path, or before its value in a list of arguments.
		if len(t.text) > longestKey || !isJSONPath(tokens, i) && (i+1 == len(tokens) || tokens[i+1].text != ",") {
			return false
		}
		keys := strings.FieldsFunc(t.text, func(c rune) bool { return strings.ContainsRune(`$.{},"[]`, c) })
		return slices.ContainsFunc(keys, func(key string) bool { return !strings.Contains(key, " ") && r.secretAnywhere(key) })
	default:
		return false
	}
}

// insertedSecrets returns where the values of an INSERT start, unless its
// column list shows that none of them is secret.
func (r *Rules) insertedSecrets(tokens []sqlToken, at int) (from int, inserts bool) {
	listed := false
	for i := at + 1; i < min(len(tokens), at+5000); i++ {
		switch t := tokens[i]; {
		case t.kind == sqlWord && (t.text == "values" || t.text == "value" && !listed || t.text == "select"):
			return i, inserts || !listed
		case t.kind == sqlWord && (t.text == "into" || t.text == "insert" || t.text == "from" || t.text == "set"):
			return 0, false
		case t.text == "(":
			listed = true
		case t.kind == sqlString:
			return i, true
		default:
			inserts = inserts || listed && r.namesSecret(tokens, i)
		}
	}
	return min(len(tokens), at+5000), true
}
