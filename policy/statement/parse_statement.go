package statement

import "slices"

func (p *parser) statement() {
	mysql := p.Grammar == MySQL
	switch first := p.peek().key; {
	case p.seesData():
		p.described.Query = p.query()
	case first == "EXPLAIN", mysql && (first == "DESCRIBE" || first == "DESC"):
		p.take()
		p.explain()
	case mysql && first == "ANALYZE" && !slices.Contains([]string{"TABLE", "TABLES", "LOCAL", "NO_WRITE_TO_BINLOG"}, p.ahead(1).key):
		p.explain()
	case mysql && p.accept("SHOW"):
		p.show()
	case !mysql && p.accept("PRAGMA"):
		p.pragma()
	case leadingVerbs[first] != 0:
		p.described.act(leadingVerbs[first], first)
		p.skipRest()
	default:
		p.unexpected()
	}
}

// seesData reports whether a query or a change of rows comes next.
func (p *parser) seesData() bool {
	return p.seesQuery() || p.sees("(", "INSERT", "REPLACE", "UPDATE", "DELETE")
}

func (p *parser) explain() {
	runs := false
	for {
		switch {
		case p.Grammar == SQLite:
			p.accept("QUERY", "PLAN")
		case p.accept("ANALYZE"):
			runs = true
			continue
		case p.accept("FORMAT", "="):
			p.take()
			continue
		case p.acceptAny("EXTENDED", "PARTITIONS"):
			continue
		case p.sees("INTO"):
			p.into()
			return
		case p.sees("FOR"):
			p.described.act(Administer, "EXPLAIN FOR")
			p.skipRest()
			return
		case !p.seesData() && !runs:
			p.describeTable()
			return
		}
		break
	}
	p.described.Explains = true
	if !p.seesData() {
		p.enter()
		p.statement()
		return
	}
	p.described.Query = p.query()
	if !runs && p.err == nil {
		p.described.onlyPlan()
	}
}

// onlyPlan drops the row changes of a statement that is planned but not run.
func (s *Statement) onlyPlan() {
	before := len(s.Actions)
	s.Actions = slices.DeleteFunc(s.Actions, func(a Action) bool { return a.Verb.ChangesRows() })
	s.PlansChange = len(s.Actions) < before
}

// change reads INSERT, REPLACE, UPDATE or DELETE as the query that feeds it.
func (p *parser) change() *Query {
	verb := p.take().key
	p.described.act(leadingVerbs[verb], verb)
	for p.acceptAny("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "QUICK", "IGNORE") {
	}
	if p.accept("OR") {
		p.take()
	}
	q := &Query{}
	switch verb {
	case "UPDATE":
		q.From = []*Source{p.joins()}
		p.expect("SET")
		p.assignments(q)
	case "DELETE":
		for !p.sees("FROM") && p.take().kind != endToken {
		}
	default:
		p.insert(q)
	}
	for p.acceptAny("FROM", "USING") {
		q.From = append(q.From, p.joins())
	}
	if p.accept("WHERE") {
		q.Where = p.expr()
	}
	p.orderAndLimit(q)
	if p.accept("RETURNING") {
		q.Outputs = p.outputs()
	}
	return q
}

func (p *parser) insert(q *Query) {
	p.accept("INTO")
	q.From = []*Source{{Table: p.qualifiedName()}}
	if p.sees("(") && !p.opensQuery() {
		p.nameList()
	}
	switch {
	case p.accept("SET"):
		p.assignments(q)
	case !p.accept("DEFAULT", "VALUES"):
		q.From = append(q.From, &Source{Query: p.query()})
	}
	if p.accept("ON", "CONFLICT") {
		p.nameList()
		p.expect("DO")
	}
	if !p.accept("NOTHING") && (p.accept("UPDATE", "SET") || p.accept("ON", "DUPLICATE", "KEY", "UPDATE")) {
		p.described.act(Update, "UPDATE")
		p.assignments(q)
	}
}

func (p *parser) assignments(q *Query) {
	p.commaList(func() {
		if p.nameList() == nil {
			p.qualifiedName()
		}
		p.expect("=")
		q.Conditions = append(q.Conditions, p.expr())
	})
}
