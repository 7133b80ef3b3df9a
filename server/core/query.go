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

func judge(described *statement.Statement, traits drivers.Traits, catalog *catalog) error {
	return policy.JudgeRead(described, policy.Server{Grammar: traits.Dialect.Grammar, Scope: traits.Scope, Catalog: catalog})
}

func (r *request) judgeAndRun(sql string, described *statement.Statement, traits drivers.Traits, catalog *catalog) ([]byte, error) {
	if err := judge(described, traits, catalog); err != nil {
		return nil, err
	}
	plan, err := r.rules.Trace(described, r.tracing(traits, catalog))
	if err != nil {
		return nil, err
	}
	result := newResult(r.Settings.MaxRows, r.Settings.MaxBytes)
	defer result.release()
	// One row more than is shown makes the truncated flag exact.
	read := drivers.Request{SQL: sql, Rows: r.Settings.MaxRows + 1, Timeout: r.Settings.Timeout, Assumes: catalog.assumed}
	if err := r.db.Read(r.ctx, read, &maskingSink{next: result, plan: plan, request: r}); err != nil {
		return nil, r.withNearMatches(withholdData(err, plan), traits.Dialect, described, catalog)
	}
	text, err := result.finish(r.buffer[:0])
	r.rows = new(result.rows())
	return text, err
}
