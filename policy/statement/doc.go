// Package statement turns SQL into one description that is the same for every
// engine: what the statement does besides reading, which tables and functions
// it names, and how each column is used.
//
// It only describes. Package policy decides what may run and package redact
// what may be shown. What a dialect does not understand is an error, never a
// guess.
//
// PostgreSQL is read with the server's own grammar (postgres*.go). MySQL,
// MariaDB and SQLite share one lexer and parser (lexer.go, parse*.go).
package statement
