package statement

import (
	"strings"
	"sync"
)

// Catalog explains the names in a statement.
type Catalog interface {
	// Define returns a definition for each ref, in order.
	Define(refs ...Ref) ([]*Definition, error)
}

// FindRelation resolves a table's name through a search path, or through the
// session's if path is nil. It returns nil if there is no such table.
func FindRelation(catalog Catalog, name Name, path []string) (*Relation, error) {
	definitions, err := catalog.Define(Candidates(RelationRef, name, path)...)
	for _, definition := range definitions {
		if definition.Relation != nil {
			return definition.Relation, nil
		}
	}
	return nil, err
}

// FindRoutines returns every function that the expression, one of a
// Statement's Calls, could run.
func FindRoutines(catalog Catalog, call *Expr, path []string) ([]*Routine, error) {
	definitions, err := catalog.Define(call.Candidates(path)...)
	var routines []*Routine
	for _, definition := range definitions {
		for _, routine := range definition.Routines {
			if call.fits(routine) {
				routines = append(routines, routine)
			}
		}
	}
	return routines, err
}

// Candidates lists what a name may mean under a search path.
func Candidates(kind RefKind, name Name, path []string) []Ref {
	if name.Schema != "" || path == nil {
		return []Ref{{kind, name}}
	}
	refs := make([]Ref, len(path))
	for i, schema := range path {
		refs[i] = Ref{kind, Name{schema, name.Object}}
	}
	return refs
}

// Candidates lists the functions or operators that one of a Statement's Calls may mean.
func (e *Expr) Candidates(path []string) []Ref {
	switch {
	case e.Builtin:
		return nil
	case e.Kind == Call:
		return Candidates(FunctionRef, e.Name, path)
	case e.Kind == Cast:
		return []Ref{{TypeRef, Name{Object: e.Text}}}
	case e.Kind == Column, e.Kind == Field:
		return Candidates(FunctionRef, Name{Object: e.Name.Object}, path)
	}
	return []Ref{{OperatorRef, Name{Object: e.Name.Object}}}
}

func (e *Expr) fits(routine *Routine) bool {
	if e.Kind == Column || e.Kind == Field {
		return routine.TakesOne
	}
	return true
}

// Ref is a name to look up in a database's catalogue.
type Ref struct {
	Kind RefKind
	Name Name
}

// RefKind says which kind of object a name stands for.
type RefKind uint8

// The kinds of object.
const (
	RelationRef RefKind = iota + 1
	FunctionRef
	OperatorRef
	// TypeRef stands for the functions that a cast to the type may run.
	TypeRef
)

// Definition is what a catalogue says of one Ref. With neither a Relation nor
// Routines, there is no such object.
type Definition struct {
	Relation *Relation
	// Routines are the overloads of a function, or an operator's functions.
	Routines []*Routine
	// Stamp changes whenever the definition does. It is empty when a change
	// could not be noticed, so that the definition serves one call only.
	Stamp string
}

// Relation is a table or a view.
type Relation struct {
	// Name carries the schema that the look-up arrived at.
	Name    Name
	Columns []RelationColumn
	// System is set for the engine's own catalogue, whose views are not opened.
	System bool
	// View is set for a view, with the SQL behind it where the login may read it.
	View *Body
	// Stored is set for a materialized view: reading it runs nothing.
	Stored bool
	// Parents are the tables that this one is a partition or child of.
	Parents []string
}

// RelationColumn is one column of a Relation.
type RelationColumn struct {
	Name string
	// JSON is set when the column's type is a JSON document.
	JSON bool
	// Invisible is set when SELECT * leaves the column out.
	Invisible bool
	// RowID is set when the column can also be read as rowid.
	RowID bool
	// Fields names the parts of a column of a composite type.
	Fields []string
	// Generated is the expression of a computed column.
	Generated string
}

// Body is the SQL of a view or a function, and how the server reads it.
type Body struct {
	// SQL is empty when the login may not read it.
	SQL     string
	Dialect Dialect
	// SearchPath, if set, replaces the session's for the names in SQL.
	SearchPath []string

	describeOnce, mentionsOnce sync.Once
	statements                 []*Statement
	mentions                   *Mentions
	err                        error
}

// Statements describes a body of plain SQL, once for all calls.
func (b *Body) Statements() ([]*Statement, error) {
	b.describeOnce.Do(func() { b.statements, b.err = b.Dialect.DescribeAll(b.SQL) })
	return b.statements, b.err
}

// Mentions reads a procedural body, once for all calls.
func (b *Body) Mentions() (*Mentions, error) {
	b.mentionsOnce.Do(func() { b.mentions, b.err = b.Dialect.Mentions(b.SQL) })
	return b.mentions, b.err
}

// Language says how a Routine can be judged.
type Language uint8

// The languages.
const (
	// Native is compiled into the server or an extension.
	Native Language = iota + 1
	// PlainSQL is a list of statements.
	PlainSQL
	// Procedural is code that can reach no further than SQL can.
	Procedural
	// Untrusted is code that can reach the operating system.
	Untrusted
)

// Routine is one function.
type Routine struct {
	Name     Name
	Language Language
	// Volatile is set unless the engine promises that a call changes nothing.
	Volatile bool
	// Symbol is the compiled function behind a Native one.
	Symbol string
	// TakesOne is set when one argument is enough, so that x.f can call it.
	TakesOne bool
	Body     *Body
	// Helpers is a SELECT of what else a call may run: default arguments, and
	// an aggregate's own functions.
	Helpers *Body
	// Columns names the result's columns where it has several.
	Columns []string
}

// Scope is the part of a server that a connection may reach.
type Scope struct {
	// Database, if set, is the only MySQL database besides the catalogues.
	Database string
	// FoldCase is set where the server ignores case in database names.
	FoldCase bool
}

var mysqlCatalogs = NewWords("information_schema performance_schema mysql sys")

// IsMySQLCatalog reports whether a database is one of MySQL's own.
func IsMySQLCatalog(database string) bool {
	return mysqlCatalogs[database] || strings.EqualFold(database, "information_schema")
}

// compatibilitySchemas are no databases: MariaDB writes them before some built-in functions.
var compatibilitySchemas = NewWords("mariadb_schema oracle_schema maxdb_schema")

// Covers reports whether a name's schema, which may be empty, is within reach.
func (s Scope) Covers(schema string) bool {
	if s.FoldCase {
		schema, s.Database = strings.ToLower(schema), strings.ToLower(s.Database)
	}
	return s.Database == "" || schema == "" || schema == s.Database || IsMySQLCatalog(schema) || compatibilitySchemas[schema]
}
