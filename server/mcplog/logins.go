package mcplog

import (
	"fmt"
	"time"
)

// Any program on the machine can knock, so only a few failed logins a minute
// get a record of their own. The rest are counted into one.
const (
	loginRecords = 3
	loginWindow  = time.Minute
)

type loginFailures struct {
	// window is running while failures are being counted.
	window  *time.Timer
	count   int
	masking Masking
}

// FailedLogin logs a request that was turned away before it was read.
func (l *Log) FailedLogin(app, reason string, masking Masking) {
	l.mu.Lock()
	if l.logins.window == nil {
		l.logins = loginFailures{window: time.AfterFunc(loginWindow, l.endLoginWindow), masking: masking}
	}
	l.logins.count++
	recorded := l.logins.count <= loginRecords
	l.mu.Unlock()
	if recorded {
		l.logLogin(app, reason, masking)
	}
}

func (l *Log) endLoginWindow() {
	l.mu.Lock()
	ended := l.logins
	l.logins = loginFailures{}
	l.mu.Unlock()
	if ended.count > loginRecords {
		l.logLogin("", fmt.Sprintf("%d more logins failed within a minute.", ended.count-loginRecords), ended.masking)
	}
}

func (l *Log) logLogin(app, reason string, masking Masking) {
	l.Begin(time.Now(), Request{App: app, Method: "login"}, masking).End(Response{Outcome: Unauthorized, Reply: []byte(reason)})
}
