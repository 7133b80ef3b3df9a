// Package policy decides what an assistant may run. It judges the description
// that package statement gives, by rules that are the same for every engine,
// and does no I/O.
package policy
