package mcplog

import (
	"fmt"
	"time"
)

// Any program on the machine can knock, so only a few failed logins a minute
// get a record. The rest are counted into the next one.
const (
	loginRecords = 3
	loginWindow  = time.Minute
)

type loginFailures struct {
	since             time.Time
	recorded, skipped int
}

// FailedLogin logs a request that was turned away before it was read.
func (l *Log) FailedLogin(app, reason string, masking Masking) {
	l.mu.Lock()
	logins := &l.logins
	if time.Since(logins.since) > loginWindow {
		logins.since, logins.recorded = time.Now(), 0
	}
	if logins.recorded == loginRecords || l.failure != nil {
		logins.skipped++
		l.mu.Unlock()
		return
	}
	if logins.recorded++; logins.recorded == loginRecords {
		reason += " (Further failed logins in this minute are only counted.)"
	}
	if logins.skipped > 0 {
		reason += fmt.Sprintf(" (%d more failed since the last record.)", logins.skipped)
		logins.skipped = 0
	}
	l.mu.Unlock()
	l.Begin(Request{App: app, Method: "login"}, masking).End(Response{Outcome: Unauthorized, Reply: []byte(reason)})
}
