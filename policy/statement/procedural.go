package statement

import (
	"regexp"
	"strings"
)

// Mentions is what the source of a procedural function names. Such code has no
// grammar here, so this is read from its words.
type Mentions struct {
	Actions []Action
	// Tables and Functions hold every name that stands where one could.
	Tables    []Name
	Functions []Name
	// Names is every word and quoted name.
	Names []string
	// Dynamic is set when the code runs SQL that it builds at run time.
	Dynamic bool
	// WholeRows is set when it may read columns without naming them.
	WholeRows bool
}

var (
	// These words act wherever they stand, unless called as a function.
	actingWords = NewWords("INSERT UPDATE DELETE TRUNCATE CREATE ALTER DROP GRANT REVOKE")
	// These act at the start of a statement, and are plain names elsewhere.
	actingOpeners = NewWords(`REPLACE MERGE CALL DO COPY LOAD LOCK NOTIFY LISTEN COMMIT ROLLBACK REFRESH COMMENT
		ANALYZE REINDEX CLUSTER CHECKPOINT FLUSH KILL RESET`)
	beforeStatement = NewWords("; BEGIN THEN ELSE LOOP DO REPEAT")
	beforeTable     = NewWords("FROM JOIN ONLY TABLE , (")
	looseToken      = regexp.MustCompile(`[\pL_][\pL\pN_$]*|[(.,;*]`)
)

// Mentions reads the source of a procedural function.
func (d Dialect) Mentions(source string) (*Mentions, error) {
	if len(source) > MaxBytes {
		return nil, ErrTooLong
	}
	tokens, err := d.tokenize(source)
	if err != nil {
		return nil, err
	}
	m := &Mentions{}
	m.read(tokens, d.Grammar)
	if m.Dynamic {
		for _, t := range tokens {
			if t.kind == stringToken {
				m.read(looseTokens(t.text), d.Grammar)
			}
		}
	}
	return m, nil
}

// looseTokens finds the words in a fragment of SQL, whose quotes need not pair.
func looseTokens(fragment string) []token {
	var tokens []token
	for _, text := range looseToken.FindAllString(fragment, -1) {
		t := token{kind: symbolToken, key: upperASCII(text), text: lowerASCII(text)}
		if isWordByte(text[0]) {
			t.kind = wordToken
		}
		tokens = append(tokens, t)
	}
	return append(tokens, token{})
}

func (m *Mentions) read(tokens []token, grammar Grammar) {
	previous := token{key: ";"}
	for i := 0; i < len(tokens)-1; i++ {
		t, next := tokens[i], tokens[i+1]
		m.WholeRows = m.WholeRows || t.key == "*" && previous.key != "(" && (previous.key == "." || previous.kind == wordToken && neverOperand[previous.key] || next.key == "FROM")
		if t.kind == systemVariableToken {
			m.Names = append(m.Names, "@@"+t.text)
		}
		if t.kind == wordToken || t.kind == quotedToken {
			m.noteAction(previous, t, next, grammar)
			name := Name{Object: t.text}
			m.Names = append(m.Names, t.text)
			for ; next.key == "." && (tokens[i+2].kind == wordToken || tokens[i+2].kind == quotedToken); next = tokens[i+1] {
				i += 2
				name = Name{name.Object, tokens[i].text}
				m.Names = append(m.Names, name.Object)
			}
			switch {
			case next.key == "(" && (name.Schema != "" || !neverOperand[t.key]):
				m.Functions = append(m.Functions, name)
			case beforeTable[previous.key] && !neverOperand[t.key]:
				m.Tables = append(m.Tables, name)
			}
		}
		previous = tokens[i]
	}
}

func (m *Mentions) noteAction(previous, t, next token, grammar Grammar) {
	opens := beforeStatement[previous.key] && next.kind != symbolToken && next.key != "END" && next.key != "WHEN" && next.key != "ELSE"
	switch {
	case t.key == "EXECUTE" && grammar == Postgres:
		m.Dynamic = true
	case previous.key == "FOR" && (t.key == "UPDATE" || t.key == "SHARE"), previous.key == "IN" && t.key == "SHARE":
		m.Actions = append(m.Actions, Action{Lock, previous.key + " " + t.key})
	case previous.key == "INTO" && (t.key == "OUTFILE" || t.key == "DUMPFILE"):
		m.Actions = append(m.Actions, Action{TouchFiles, "INTO " + t.key})
	case t.key == "SET" && opens && (grammar == Postgres || setsBeyondRoutine(next)):
		m.Actions = append(m.Actions, Action{ChangeSession, "SET"})
	case actingWords[t.key] && next.key != "(", actingOpeners[t.key] && opens:
		m.Actions = append(m.Actions, Action{leadingVerbs[t.key], t.key})
	}
}

// setsBeyondRoutine tells MySQL's SET of a server variable from that of a local.
func setsBeyondRoutine(target token) bool {
	return target.kind == systemVariableToken || target.key == "GLOBAL" || target.key == "SESSION" || strings.HasPrefix(target.key, "PERSIST")
}

// Calls gives the functions that are named as calls whose arguments are unknown.
func (m *Mentions) Calls() []*Expr {
	calls := make([]*Expr, len(m.Functions))
	for i, name := range m.Functions {
		calls[i] = &Expr{Kind: Call, Name: name}
	}
	return calls
}

// SplitName reads schema.object from a string, as unquoted PostgreSQL names.
func SplitName(text string) (name Name) {
	for part := range strings.SplitSeq(lowerASCII(text), ".") {
		name = Name{name.Object, part}
	}
	return name
}
