package statement

import "strings"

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
