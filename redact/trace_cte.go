package redact

import (
	"slices"

	"sluice/policy/statement"
)

// cteUse is a CTE in one scope: on SQLite its outer names are those around each use.
type cteUse struct {
	cte   *statement.CTE
	outer *scope
}

// recursion is a CTE that is being traced, and may name itself.
type recursion struct {
	columns []column
	used    bool
}

// pending stands for a recursive CTE's columns before anything is known of them.
var pending = []column{{name: "\x00pending", byName: func(string) taint { return taint{null: true} }}}

func isPending(columns []column) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.name == pending[0].name })
}

func (t *tracer) cteSource(s *statement.Source, outer *scope) []column {
	if s.MaybeTable {
		if relation, _ := statement.FindRelation(t.db.Catalog, s.Table, t.searchPath); relation != nil {
			t.refuse(s.Table.Object, "may mean the table or the WITH query of that name", "Give the WITH query another name.")
		}
	}
	return t.cte(s.CTE, outer)
}

// cte traces a recursive CTE again and again, until a pass hides nothing more.
func (t *tracer) cte(cte *statement.CTE, outer *scope) []column {
	if open := t.recursing[cte]; open != nil {
		open.used = true
		return open.columns
	}
	if columns, traced := t.ctes[cteUse{cte, outer}]; traced {
		return columns
	}
	var around *scope
	if outer != nil {
		around = &scope{outer: outer, porousOutward: true}
	}
	open := remember(&t.recursing, cte, &recursion{columns: pending})
	defer delete(t.recursing, cte)
	for {
		columns := markLoose(slices.Clone(renamed(t.query(cte.Query, around), cte.Columns)))
		if !open.used || !t.step() || slices.EqualFunc(columns, open.columns, equallyHidden) {
			return remember(&t.ctes, cteUse{cte, outer}, columns)
		}
		// A path that grows with each round is cut off where it starts.
		open.columns = slices.Clone(columns)
		for i := range open.columns {
			open.columns[i].taint = open.columns[i].reshaped()
		}
		clear(t.ctes)
	}
}

func equallyHidden(a, b column) bool {
	return a.name == b.name && a.hidden() == b.hidden() && a.mixed == b.mixed && a.identity == b.identity && len(a.documents) == len(b.documents)
}
