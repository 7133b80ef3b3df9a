package statement

import "strings"

var (
	arithmeticSymbols = NewWords("+ - * / % & | ^ << >>")
	patternOperators  = map[Grammar]Words{MySQL: NewWords("LIKE REGEXP RLIKE"), SQLite: NewWords("LIKE REGEXP GLOB MATCH")}
	// bareFunctions are called without parentheses.
	bareFunctions = map[Grammar]Words{
		MySQL:  NewWords("CURRENT_USER CURRENT_ROLE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP"),
		SQLite: NewWords("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP"),
	}
	literalPrefixes = NewWords(`DATE TIME TIMESTAMP N _UTF8 _UTF8MB3 _UTF8MB4 _BINARY _ASCII _LATIN1 _LATIN2 _LATIN5 _LATIN7 _UCS2 _UTF16
		_UTF16LE _UTF32 _CP850 _CP852 _CP866 _CP932 _CP1250 _CP1251 _CP1256 _CP1257 _SJIS _UJIS _EUCJPMS _EUCKR _GB2312 _GBK _GB18030 _BIG5
		_KOI8R _KOI8U _GREEK _HEBREW _TIS620`)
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

func (p *parser) primary() *Expr {
	mysql := p.Grammar == MySQL
	switch t, next := p.peek(), p.ahead(1); {
	case t.kind == numberToken:
		return &Expr{Kind: Number, Text: p.take().text}
	case t.kind == stringToken && next.key != ".":
		return p.stringLiteral()
	case t.kind == userVariableToken, t.kind == systemVariableToken:
		return p.variable()
	case t.key == "(":
		list := p.parenthesized()
		if len(list) == 1 {
			return list[0]
		}
		return &Expr{Kind: Tuple, Args: list}
	case next.key == "." && t.kind == wordToken:
		return p.reference()
	case p.accept("NULL"):
		return &Expr{Kind: Null}
	case mysql && p.acceptAny("TRUE", "FALSE"):
		return other()
	case t.key == "NOT":
		p.enter()
		defer p.leave()
		return p.negation()
	case p.accept("EXISTS"):
		return &Expr{Kind: Exists, Query: p.parenthesizedQuery()}
	case p.accept("CASE"):
		return p.caseExpr()
	case bareFunctions[p.Grammar][t.key] && next.key != "(":
		return &Expr{Kind: Call, Name: Name{Object: p.take().text}, Builtin: true}
	case mysql:
		if e := p.mysqlPrimary(); e != nil {
			return e
		}
	}
	if !p.seesName() {
		p.failHere("expected a value but found " + p.found())
	}
	return p.reference()
}

func (p *parser) mysqlPrimary() *Expr {
	switch t, next := p.peek(), p.ahead(1); {
	case literalPrefixes[t.key] && (next.kind == stringToken && (t.key != "N" || t.end == next.start) || next.kind == numberToken):
		// Another character set could turn the bytes into other text.
		if prefix := p.take().key; prefix[0] == '_' && !strings.HasPrefix(prefix, "_UTF8") {
			return other(p.primary())
		}
		return p.primary()
	case p.accept("INTERVAL"):
		amount := p.expr()
		if unit := p.peek(); unit.kind == wordToken && isTimeUnit(unit.key) {
			p.take()
		}
		return other(amount)
	case next.key == "VALUE" && p.ahead(2).key == "FOR" && p.acceptAny("NEXT", "PREVIOUS"):
		p.expect("VALUE", "FOR")
		p.qualifiedName()
		return &Expr{Kind: Call, Name: Name{Object: "nextval"}, Builtin: true}
	case p.accept("MATCH"):
		// A view's definition has no parentheses around the columns.
		parenthesized := p.accept("(")
		match := other(p.exprList()...)
		if parenthesized {
			p.expect(")")
		}
		p.expect("AGAINST", "(")
		match.Args = append(match.Args, p.arithmetic())
		p.skipOptions()
		p.expect(")")
		return match
	case p.accept("{"):
		p.name()
		e := p.expr()
		p.expect("}")
		return other(e)
	}
	return nil
}

var timeUnits = NewWords("MICROSECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR")

func isTimeUnit(key string) bool { return timeUnits[key[strings.LastIndexByte(key, '_')+1:]] }

func (p *parser) stringLiteral() *Expr {
	var text strings.Builder
	text.WriteString(p.take().text)
	for p.Grammar == MySQL && p.peek().kind == stringToken {
		text.WriteString(p.take().text)
	}
	return &Expr{Kind: String, Text: text.String()}
}

func (p *parser) variable() *Expr {
	t := p.take()
	name := t.text
	if (name == "" || strings.HasSuffix(name, ".")) && p.peek().start == t.end {
		name = p.take().text
	}
	if t.kind == userVariableToken {
		return other()
	}
	for p.accept(".") {
		name = p.nameAfterDot()
	}
	return &Expr{Kind: Variable, Name: Name{Object: name[strings.LastIndexByte(name, '.')+1:]}}
}

func (p *parser) caseExpr() *Expr {
	var subject *Expr
	if !p.sees("WHEN") {
		subject = p.expr()
	}
	var conditions, values []*Expr
	for p.accept("WHEN") {
		conditions = append(conditions, p.expr())
		p.expect("THEN")
		values = append(values, p.expr())
	}
	if p.accept("ELSE") {
		values = append(values, p.expr())
	}
	p.expect("END")
	return choice(subject, conditions, values)
}

// reference reads a column, table.* or a call.
func (p *parser) reference() *Expr {
	first := p.take()
	name := Name{Object: first.text}
	for p.accept(".") {
		if p.accept("*") {
			return &Expr{Kind: Star, Name: Name{Schema: name.Object}}
		}
		name = Name{name.Object, p.nameAfterDot()}
	}
	if !p.sees("(") {
		return &Expr{Kind: Column, Name: name}
	}
	// With quotes or a space before the parenthesis, MySQL may look for a
	// stored function even under a built-in's name.
	plain := name.Schema == "" && first.kind == wordToken && first.end == p.peek().start
	return p.call(name, p.Grammar == SQLite || plain && commonMySQLFunctions[first.key])
}
