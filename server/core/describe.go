package core

import (
	"errors"
	"fmt"
	"strings"

	"sluice/drivers"
	"sluice/policy"
	"sluice/policy/names"
	"sluice/policy/statement"
)

const (
	longestTableName = 1024
	longestRemark    = 200
)

func (r *request) describeTable(text string) ([]byte, error) {
	if text = strings.TrimSpace(text); text == "" || len(text) > longestTableName || strings.ContainsRune(text, 0) {
		return nil, errors.New("table takes the name of one table or view, as list_tables shows it")
	}
	traits, err := r.db.Traits(r.ctx)
	if err != nil {
		return nil, err
	}
	table, err := r.findTable(text, traits)
	if err != nil {
		return nil, err
	}
	if err := r.maskDescription(table, traits); err != nil {
		return nil, err
	}
	table.SQLName = entrySQLName(traits.Dialect, table.TableEntry)
	return fitDescription(table, r.Settings.MaxBytes)
}

// findTable takes a name as it is stored, as SQL would write it, or with other
// case and accents where that leaves no doubt.
func (r *request) findTable(text string, traits drivers.Traits) (*drivers.Table, error) {
	spellings := []statement.Name{{Object: text}}
	if schema, object, dotted := strings.Cut(text, "."); dotted && schema != "" && object != "" {
		spellings = append(spellings, statement.Name{Schema: schema, Object: object})
	}
	asSQL, isSQL := traits.Dialect.TableName(text)
	if isSQL {
		spellings = append(spellings, asSQL)
	}
	for _, name := range spellings {
		if traits.Scope.Covers(name.Schema) {
			if table, err := r.db.Describe(r.ctx, name); table != nil || err != nil {
				return table, err
			}
		}
	}
	if isSQL && !traits.Scope.Covers(asSQL.Schema) {
		return nil, policy.RefuseOutside(asSQL, traits.Scope)
	}

	entries, err := r.db.Tables(r.ctx, "")
	if err != nil {
		return nil, err
	}
	var alike []statement.Name
	for _, entry := range entries {
		for _, name := range spellings {
			if names.Same(name.Object, entry.Name) && (name.Schema == "" || names.Same(name.Schema, entry.Schema)) {
				alike = append(alike, statement.Name{Schema: entry.Schema, Object: entry.Name})
				break
			}
		}
	}
	if len(alike) == 1 {
		if table, err := r.db.Describe(r.ctx, alike[0]); table != nil || err != nil {
			return table, err
		}
	}
	return nil, fmt.Errorf("there is no table or view %.200q. %s", text, suggestTables(traits.Dialect, text, entries))
}

// fitDescription gives up long remarks first, then the end of the longest list.
func fitDescription(table *drivers.Table, maxBytes int) ([]byte, error) {
	description := struct {
		Truncated bool   `json:"truncated,omitempty"`
		Notice    string `json:"notice,omitempty"`
		*drivers.Table
	}{Table: table}
	total := len(table.Columns)
	for {
		text, err := compactJSON(description)
		if err != nil || len(text) <= maxBytes {
			return text, err
		}
		longest := max(len(table.Columns), len(table.Indexes), len(table.ForeignKeys), len(table.ReferencedBy))
		if !description.Truncated {
			shortenRemarks(table)
		} else if longest == 0 {
			return nil, fmt.Errorf("the description does not fit in %d bytes. Ask the person to raise max-bytes", maxBytes)
		} else {
			keep := shrink(longest, len(text), maxBytes)
			table.Columns, table.Indexes = firstOf(table.Columns, keep), firstOf(table.Indexes, keep)
			table.ForeignKeys, table.ReferencedBy = firstOf(table.ForeignKeys, keep), firstOf(table.ReferencedBy, keep)
		}
		description.Truncated = true
		description.Notice = fmt.Sprintf("Cut to fit %d bytes, with %d of %d columns. Query the database's catalogue for the rest.", maxBytes, len(table.Columns), total)
	}
}

func firstOf[T any](list []T, count int) []T { return list[:min(count, len(list))] }

func shortenRemarks(table *drivers.Table) {
	table.Comment = shorten(table.Comment, longestRemark)
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Comment, column.Default = shorten(column.Comment, longestRemark), shorten(column.Default, longestRemark)
		column.Generated, column.Values = shorten(column.Generated, longestRemark), firstOf(column.Values, 20)
	}
}
