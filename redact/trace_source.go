package redact

import (
	"slices"

	"sluice/policy/statement"
)

// source adds a FROM item to the scope, and returns what * gives for it.
func (t *tracer) source(s *statement.Source, into *scope, where *statement.Expr) []column {
	if !t.step() {
		return nil
	}
	// siblings is the view from LATERAL, a function's arguments or ON.
	siblings := func() *scope { return &scope{outer: into.outer, sources: slices.Clip(into.sources), porous: true} }
	name := s.Table.Object
	var columns []column
	switch {
	case s.Join != nil:
		if columns = t.join(s.Join, into, siblings); s.Alias == "" {
			return columns
		}
	case s.Query != nil && s.Lateral:
		columns = markLoose(slices.Clone(t.query(s.Query, siblings())))
	case s.Query != nil:
		columns = markLoose(slices.Clone(t.query(s.Query, into.outer)))
	case s.Call != nil:
		name, columns = s.Call.Name.Object, t.tableFunction(s.Call, siblings(), where)
		if t.dialect.Grammar == statement.SQLite {
			into.lateCalls = append(into.lateCalls, lateCall{s.Call, anyOf(columns)})
		}
	case s.Report != "":
		columns = t.report(s.Report, where)
	case s.CTE != nil:
		columns = t.cteSource(s, into.outer)
	default:
		columns = t.table(s.Table, where)
	}
	for _, option := range s.Options {
		t.compute(t.expr(option, siblings()), "computing on")
	}
	if s.Alias != "" {
		name = s.Alias
	}
	if s.Columns != nil {
		columns = renamed(starOf(columns), s.Columns)
	}
	t.steps += len(columns) / 4
	into.sources = append(into.sources, source{name, columns})
	return starOf(columns)
}

func (t *tracer) join(j *statement.Join, into *scope, siblings func() *scope) []column {
	left, right := t.source(j.Left, into, nil), t.source(j.Right, into, nil)
	if t.dialect.Grammar == statement.SQLite {
		// SQLite's ON also sees later tables and the select list.
		into.lateConditions = append(into.lateConditions, j.On)
	} else {
		t.compute(t.expr(j.On, siblings()), "a condition on")
	}
	shared := j.Using
	if j.Natural {
		for _, c := range slices.Concat(left, right) {
			if c.hidden() && c.byName == nil {
				shared = append(shared, c.name)
			}
		}
	}
	for _, name := range shared {
		var a, b lookup
		t.match(left, name, &a)
		if t.match(right, name, &b); a.found && b.found {
			t.equate(a.taint, b.taint)
		}
	}
	if j.Using == nil && !j.Natural {
		return append(left, right...)
	}
	// Each engine has its own order for the columns that these merge.
	return unordered(slices.Concat(left, right))
}

// lateCall is a function in FROM, with the taint that it had from the tables before it.
type lateCall struct {
	call  *statement.Expr
	known taint
}

// checkLateCalls covers SQLite, where such a function also sees later tables and the select list.
func (t *tracer) checkLateCalls(calls []lateCall, everything *scope) {
	for _, late := range calls {
		if value := anyOf(t.tableFunction(late.call, everything, nil)); value.hidden() && !late.known.hidden() || len(value.documents) > len(late.known.documents) {
			t.compute(value, late.call.Name.Object+"() of")
		}
	}
}
