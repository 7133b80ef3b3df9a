package ui

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"sluice/server"
	"sluice/ui/apptest"
)

// fixture is the open window over a real Service, with the test as its UI thread.
type fixture struct {
	*Controller
	t      *testing.T
	posted chan func()
	states <-chan server.Snapshot
}

func openHome(t *testing.T) *fixture {
	t.Helper()
	service, err := server.Open(t.TempDir(), "test")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { service.Close() })
	service.UsePort(apptest.FreePort(t))
	f := &fixture{NewController(t.Context(), test.NewTempApp(t), service, nil), t, make(chan func(), 8), service.Watch(t.Context())}
	f.onUIThread = func(work func()) { f.posted <- work }
	f.Show()
	return f
}

func (f *fixture) await(what string, done func() bool) {
	f.t.Helper()
	for timeout := time.After(time.Minute); !done(); {
		select {
		case work := <-f.posted:
			work()
		case state := <-f.states:
			f.Draw(state)
		case <-timeout:
			f.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestTheSwitchWorksByMouseAndKeyboard(t *testing.T) {
	f := openHome(t)
	test.Tap(f.home.toggle)
	f.await("on", func() bool { return f.home.toggle.on })
	if state := f.service.Snapshot(); !state.On || f.home.status.Text != "MCP on · read-only" || f.home.address.Text != state.URL {
		t.Errorf("the window shows %q at %q for %+v", f.home.status.Text, f.home.address.Text, state)
	}

	canvas := f.home.window.Canvas()
	canvas.FocusNext()
	canvas.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	f.await("off", func() bool { return !f.home.toggle.on })
	if f.service.Snapshot().On || f.home.status.Text != "MCP off" {
		t.Errorf("the window shows %q for %+v", f.home.status.Text, f.service.Snapshot())
	}
}

func TestABusyPortLeavesTheSwitchOffAndSaysWhy(t *testing.T) {
	f := openHome(t)
	other, err := net.Listen("tcp4", fmt.Sprint("127.0.0.1:", f.state.Port))
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	test.Tap(f.home.toggle)
	f.await("the failure", f.home.failureCard.Visible)
	text := f.home.failure.Text
	if f.home.toggle.on || !strings.HasPrefix(text, fmt.Sprintf("Port %d is already in use", f.state.Port)) || !strings.Contains(text, "“sluice config set port N”") {
		t.Errorf("the switch is on: %t; the failure is %q", f.home.toggle.on, text)
	}
	if content := f.home.window.Content(); content.Size().Height < content.MinSize().Height {
		t.Errorf("the window has %v for content of %v", content.Size(), content.MinSize())
	}
	test.Tap(f.home.dismiss)
	if f.home.failureCard.Visible() {
		t.Error("the failure stays after it is dismissed")
	}
}

func TestCopyJSONSaysSoForAMoment(t *testing.T) {
	f := openHome(t)
	test.Tap(f.home.copyJSON)
	f.await("the confirmation", func() bool { return f.home.copyJSON.Text == "Copied" })
	if want, err := f.service.ClientJSON(""); err != nil || f.app.Clipboard().Content() != want {
		t.Errorf("the clipboard holds %q; want %q (%v)", f.app.Clipboard().Content(), want, err)
	}
	f.await("the button's own text", func() bool { return f.home.copyJSON.Text == "Copy JSON" })
}

func TestTheSampleIsOfferedUntilThereIsAConnection(t *testing.T) {
	f := openHome(t)
	if !f.home.emptyCard.Visible() || f.home.connections.Text != "0" {
		t.Fatalf("the offer shows: %t, with %s connections", f.home.emptyCard.Visible(), f.home.connections.Text)
	}
	test.Tap(f.home.addSample)
	f.await("the connection", func() bool { return f.home.connections.Text == "1" })
	if saved := f.service.Connections(); f.home.emptyCard.Visible() || saved[0].Project != "sample-shop" {
		t.Errorf("the offer shows: %t, with %v saved", f.home.emptyCard.Visible(), saved)
	}
}

func TestALogThatCannotBeWrittenIsShown(t *testing.T) {
	f := openHome(t)
	path := filepath.Join(f.service.Home(), "mcp.log")
	if err := os.Symlink("/dev/full", path); err != nil {
		t.Fatal(err)
	}
	test.Tap(f.home.toggle)
	f.await("on", func() bool { return f.home.toggle.on })
	apptest.Send(t, apptest.Client{URL: f.state.URL, Token: "wrong"}.Message(t, 1, "tools/list", nil))
	f.await("the failure", f.home.failureCard.Visible)
	apptest.Contains(t, f.home.failure.Text, "The log (mcp.log) cannot be written")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	f.await("the failure to go", func() bool { return !f.home.failureCard.Visible() })
}
