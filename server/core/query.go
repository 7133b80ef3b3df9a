package core

import (
	"context"
	"errors"
	"time"

	"sluice/drivers"
	"sluice/policy"
	"sluice/policy/statement"
	"sluice/redact"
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

// hintTimeout keeps a database that is down from holding up a refusal.
const hintTimeout = time.Second

// hintWrite finds out, for the log, which columns of a refused write are secret.
func (r *request) hintWrite(sql string) {
	ctx, cancel := context.WithTimeout(r.ctx, hintTimeout)
	defer cancel()
	r.ctx, r.db = ctx, r.target.database()
	if traits, err := r.db.Traits(ctx); err == nil {
		if described, err := traits.Dialect.Describe(sql); err == nil {
			r.hints = r.rules.Hints(described, r.tracing(traits, r.catalog(true)), nil)
		}
	}
}

func judge(described *statement.Statement, traits drivers.Traits, catalog *catalog) error {
	return policy.JudgeRead(described, policy.Server{Grammar: traits.Dialect.Grammar, Scope: traits.Scope, Catalog: catalog})
}

func (r *request) judgeAndRun(sql string, described *statement.Statement, traits drivers.Traits, catalog *catalog) ([]byte, error) {
	tracing := r.tracing(traits, catalog)
	var plan *redact.Plan
	err := judge(described, traits, catalog)
	if err == nil {
		plan, err = r.rules.Trace(described, tracing)
	}
	if _, refused := errors.AsType[*policy.Refusal](err); refused || err == nil {
		r.hints = r.rules.Hints(described, tracing, plan)
	}
	if err != nil {
		return nil, err
	}
	r.logRequest()
	result := newResult(r.Settings.MaxRows, r.Settings.MaxBytes)
	defer result.release()
	// One row more than is shown makes the truncated flag exact.
	read := drivers.Request{SQL: sql, Rows: r.Settings.MaxRows + 1, Timeout: r.Settings.Timeout, Assumes: catalog.assumed}
	read.Summarizes = described.Query.Summarizes()
	if described.Explains {
		read.Rows = 0
	}
	if err := r.db.Read(r.ctx, read, &maskingSink{next: result, plan: plan, request: r}); err != nil {
		return nil, r.withNearMatches(withholdData(err, plan), traits.Dialect, described, catalog)
	}
	text, err := result.finish(r.buffer[:0])
	r.rows = new(result.rows())
	return text, err
}
