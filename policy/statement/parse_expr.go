package statement

var (
	arithmeticSymbols = NewWords("+ - * / % & | ^ << >>")
	patternOperators  = map[Grammar]Words{MySQL: NewWords("LIKE REGEXP RLIKE"), SQLite: NewWords("LIKE REGEXP GLOB MATCH")}
)

func (p *parser) exprList() (list []*Expr) {
	p.commaList(func() { list = append(list, p.expr()) })
	return list
}

// chain reads operands joined by operators of one rank into one flat node.
func (p *parser) chain(kind Kind, operand func() *Expr, operator func() bool) *Expr {
	first := operand()
	if !operator() {
		return first
	}
	node := &Expr{Kind: kind, Args: []*Expr{first, operand()}}
	for operator() {
		node.Args = append(node.Args, operand())
	}
	return node
}

func (p *parser) expr() *Expr {
	p.enter()
	defer p.leave()
	e := p.chain(Other, p.conjunction, func() bool {
		return p.accept("OR") || p.Grammar == MySQL && (p.accept("XOR") || !p.PipesAsConcat && p.accept("||"))
	})
	if p.sees(":=") {
		p.described.act(ChangeSession, "assignment with :=")
		p.skipRest()
	}
	return e
}

func (p *parser) conjunction() *Expr {
	return p.chain(And, p.negation, func() bool { return p.acceptAny("AND", "&&") })
}

func (p *parser) negation() *Expr {
	if !p.sees("NOT") {
		return p.comparison()
	}
	for p.accept("NOT") {
	}
	return other(p.comparison())
}

// comparison reads a predicate. The engines rank =, <, LIKE and IN
// differently, so in a run of them no operand is taken to be merely compared.
func (p *parser) comparison() *Expr {
	e := p.arithmetic()
	for count := 0; ; count++ {
		kind, operands, found := p.predicate()
		switch {
		case !found:
			return e
		case count == 0:
			e = &Expr{Kind: kind, Args: append([]*Expr{e}, operands...)}
		default:
			e.Kind, e.Args = Other, append(e.Args, operands...)
		}
	}
}

// predicate reads one comparison operator and what stands to its right.
func (p *parser) predicate() (kind Kind, operands []*Expr, found bool) {
	switch {
	case p.acceptAny("=", "==", "<=>"):
		return Equal, p.compared(), true
	case p.acceptAny("<>", "!="):
		return Unequal, p.compared(), true
	case p.acceptAny("<", "<=", ">", ">="), p.accept("SOUNDS", "LIKE"), p.accept("MEMBER", "OF"):
		return Other, p.compared(), true
	case p.Grammar == SQLite && (p.acceptAny("ISNULL", "NOTNULL") || p.accept("NOT", "NULL")):
		return NullTest, nil, true
	case p.accept("IS"):
		p.accept("NOT")
		p.accept("DISTINCT", "FROM")
		right := p.arithmetic()
		if right.Kind == Null {
			return NullTest, nil, true
		}
		return Unequal, []*Expr{right}, true
	}
	start := p.at
	kind = Equal
	if p.accept("NOT") {
		kind = Unequal
	}
	switch {
	case p.accept("IN"):
		return p.inList(kind)
	case p.accept("BETWEEN"):
		low := p.arithmetic()
		p.expect("AND")
		return Other, []*Expr{low, p.arithmetic()}, true
	case patternOperators[p.Grammar][p.peek().key]:
		p.take()
		operands = []*Expr{p.arithmetic()}
		if p.accept("ESCAPE") {
			operands = append(operands, p.arithmetic())
		}
		return Other, operands, true
	}
	p.at = start
	return Other, nil, false
}

func (p *parser) compared() []*Expr {
	if p.Grammar == MySQL && p.ahead(1).key == "(" {
		p.acceptAny("ANY", "SOME", "ALL")
	}
	return []*Expr{p.arithmetic()}
}

func (p *parser) inList(kind Kind) (Kind, []*Expr, bool) {
	switch {
	case p.accept("(", ")"):
		return kind, nil, true
	case p.sees("("):
		return kind, p.parenthesized(), true
	case p.Grammar == SQLite:
		return kind, []*Expr{{Kind: Subquery, Query: everythingFrom(p.namedSource())}}, true
	}
	p.expect("(")
	return kind, nil, true
}

// parenthesized reads a subquery or a list of values in parentheses.
func (p *parser) parenthesized() []*Expr {
	// MySQL's VALUES(column) is a function; its VALUES statement has a row.
	if p.opensQuery() && (p.Grammar != MySQL || p.ahead(1).key != "VALUES" || p.ahead(3).kind != wordToken) {
		return []*Expr{{Kind: Subquery, Query: p.parenthesizedQuery()}}
	}
	p.expect("(")
	list := p.exprList()
	if len(list) == 1 && list[0].Kind == Subquery && p.continuesQuery() {
		list[0].Query = p.queryFrom(list[0].Query)
	}
	p.expect(")")
	return list
}

func (p *parser) arithmetic() *Expr {
	return p.chain(Other, p.concatenation, func() bool {
		return arithmeticSymbols[p.peek().key] && p.accept(p.peek().key) || p.Grammar == MySQL && p.acceptAny("DIV", "MOD")
	})
}

func (p *parser) concatenation() *Expr {
	e := p.unary()
	for count := 0; ; count++ {
		p.limit(count, MaxChain)
		switch key := p.peek().key; {
		case p.acceptAny("->", "->>"):
			e = &Expr{Kind: Operator, Name: Name{Object: key}, Args: []*Expr{e, p.unary()}}
		case (p.Grammar == SQLite || p.PipesAsConcat) && p.accept("||"):
			e = other(e, p.unary())
		case p.accept("COLLATE"):
			p.take()
			e = other(e)
		default:
			return e
		}
	}
}

func (p *parser) unary() *Expr {
	start := p.at
	for p.acceptAny("-", "+", "~", "!") || p.Grammar == MySQL && p.ahead(1).key != ")" && p.accept("BINARY") {
	}
	if p.at == start {
		return p.primary()
	}
	if p.Grammar == MySQL {
		// On MySQL -> belongs to its column: -doc->'$.a' negates the member.
		p.enter()
		defer p.leave()
		return other(p.concatenation())
	}
	return other(p.primary())
}
