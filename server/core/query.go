package core

import (
	"errors"

	"sluice/drivers"
	"sluice/policy"
	"sluice/policy/statement"
)

// mostAttempts bounds how often a statement is judged anew under a changing schema.
const mostAttempts = 4

func (r *request) query(sql string) ([]byte, error) {
	traits, err := r.db.Traits(r.ctx)
	if err != nil {
		return nil, err
	}
	described, err := traits.Dialect.Describe(sql)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		catalog := r.catalog(attempt > 1)
		text, err := r.judgeAndRun(sql, described, traits, catalog)
		// A refusal may rest on a view or function that has since been mended.
		_, refused := errors.AsType[*policy.Refusal](err)
		if attempt == mostAttempts || !errors.Is(err, drivers.ErrStale) && (!refused || !catalog.usedCache) {
			return text, err
		}
	}
}

func (r *request) judgeAndRun(sql string, described *statement.Statement, traits drivers.Traits, catalog *catalog) ([]byte, error) {
	if err := policy.JudgeRead(described, policy.Server{Grammar: traits.Dialect.Grammar, Scope: traits.Scope, Catalog: catalog}); err != nil {
		return nil, err
	}
	rows := newResult(r.settings.MaxRows, r.settings.MaxBytes)
	defer rows.release()
	// One row more than is shown makes the truncated flag exact.
	read := drivers.Request{SQL: sql, Rows: r.settings.MaxRows + 1, Timeout: r.settings.Timeout, Assumes: catalog.assumed}
	if err := r.db.Read(r.ctx, read, rows); err != nil {
		return nil, r.withNearMatches(err, traits.Dialect, described, catalog)
	}
	return rows.finish()
}
