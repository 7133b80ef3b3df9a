package core

import (
	"errors"
	"fmt"

	"sluice/drivers"
	"sluice/policy/statement"
	"sluice/redact"
)

var hiddenCell = drivers.Cell{Type: drivers.Text, Data: []byte(redact.Placeholder)}

// maskingSink hides values on their way into a result, before any is cut.
type maskingSink struct {
	next    drivers.RowSink
	plan    *redact.Plan
	request *request

	masks  []redact.Mask
	screen *redact.Screen
}

func (m *maskingSink) Columns(names []string) {
	// Asked for now, because the login has just made the password known.
	m.masks, m.screen = m.plan.Masks(names), m.request.screen()
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = m.screen.HideString(redact.ColumnName(name))
	}
	m.next.Columns(shown)
}

func (m *maskingSink) Row(cells []drivers.Cell) bool {
	for i := range cells {
		cell, mask := &cells[i], &m.masks[i]
		switch {
		case cell.Type == drivers.Null:
		case mask.Hidden, mask.KeyColumn >= 0 && mask.HidesRow(cells[mask.KeyColumn].Data), mask.Document && cell.Type == drivers.Binary:
			*cell = hiddenCell
		case cell.Type == drivers.Text, cell.Type == drivers.JSON, cell.Type == drivers.Binary:
			cell.Data = mask.Text(m.screen, cell.Data)
		}
	}
	return m.next.Row(cells)
}

// withholdData drops the text of an error that could quote a hidden value.
func withholdData(err error, plan *redact.Plan) error {
	queryErr, ok := errors.AsType[*drivers.QueryError](err)
	if !ok || queryErr.BeforeData || queryErr.Fault == drivers.TimedOut || !plan.MayQuoteHidden() {
		return err
	}
	return &drivers.QueryError{Fault: queryErr.Fault, Code: queryErr.Code, Message: fmt.Sprintf(
		"the statement failed with error %s. The message is withheld, because it could quote a hidden value; run it without the hidden columns to read it", queryErr.Code)}
}

// How much of a JSON column is looked at for hidden keys.
const (
	sampleRows  = 5000
	sampleBytes = 8 << 20
)

// tracing is the database as package redact needs it.
func (r *request) tracing(traits drivers.Traits, catalog *catalog) redact.Database {
	sample := func(table statement.Name, column string, visit func([]byte) bool) (bool, error) {
		grammar := traits.Dialect.Grammar
		value := drivers.Quote(grammar, statement.Name{Object: column})
		if grammar == statement.SQLite {
			value = fmt.Sprintf("iif(typeof(%[1]s) = 'blob', json(%[1]s), %[1]s)", value)
		}
		sql := fmt.Sprintf("SELECT %s FROM %s LIMIT %d", value, drivers.Quote(grammar, table), sampleRows+1)
		// The table may be a view, so this is judged like any other statement.
		described, err := traits.Dialect.Describe(sql)
		if err == nil {
			err = judge(described, traits, catalog)
		}
		if err != nil {
			return false, err
		}
		sink := &sampleSink{visit: visit}
		err = r.db.Read(r.ctx, drivers.Request{SQL: sql, Rows: sampleRows + 1, Timeout: r.Settings.Timeout, Assumes: catalog.assumed}, sink)
		return !sink.stopped, err
	}
	return redact.Database{Dialect: traits.Dialect, Catalog: catalog, Sample: sample}
}

type sampleSink struct {
	visit       func([]byte) bool
	rows, bytes int
	stopped     bool
}

func (s *sampleSink) Columns([]string) {}

func (s *sampleSink) Row(cells []drivers.Cell) bool {
	s.rows, s.bytes = s.rows+1, s.bytes+len(cells[0].Data)
	s.stopped = !s.visit(cells[0].Data) || s.rows > sampleRows || s.bytes > sampleBytes
	return !s.stopped
}

// maskDescription marks the hidden columns, and hides secrets in what the schema says.
func (r *request) maskDescription(table *drivers.Table, traits drivers.Traits) error {
	name := statement.Name{Schema: table.Schema, Object: table.Name}
	hidden, err := r.rules.HiddenColumns(name, r.tracing(traits, r.catalog(true)))
	if err != nil {
		return err
	}
	screen := r.screen()
	table.Comment = screen.HideString(table.Comment)
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Default, column.Comment = screen.HideString(column.Default), screen.HideString(column.Comment)
		column.Generated = screen.HideDefinition(column.Generated)
		if column.Hidden = hidden[column.Name]; column.Hidden && column.Default != "" {
			column.Default = redact.Placeholder
		}
	}
	for i := range table.Indexes {
		index := &table.Indexes[i]
		index.Where = screen.HideDefinition(index.Where)
		for j, key := range index.Columns {
			index.Columns[j] = screen.HideDefinition(key)
		}
	}
	return nil
}
