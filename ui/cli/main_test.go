package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/drivers/dbtest"
	"sluice/ui/apptest"
)

func TestMain(m *testing.M) {
	if url := os.Getenv(floorVariable); url != "" {
		serveFloor(url)
	}
	apptest.Main(m)
}

type object = apptest.Object

// unusedURL is for connections that are saved and never opened.
const unusedURL = "postgres://reader@db.invalid/billing"

// newHome has a port of its own, so that tests can serve side by side.
func newHome(tb testing.TB) *apptest.Home {
	tb.Helper()
	home := apptest.NewHome(tb)
	home.UseFreePort()
	return home
}

// serve returns once the server listens.
func serve(home *apptest.Home, flags ...string) *apptest.Process {
	server := home.Start(append([]string{"serve"}, flags...)...)
	server.Await("Sluice is on")
	return server
}

// runningAndNot runs test twice, since a command takes another path when Sluice is running.
// The test calls ready once the home's environment is complete.
func runningAndNot(t *testing.T, test func(t *testing.T, home *apptest.Home, ready func())) {
	t.Parallel()
	for name, running := range map[string]bool{"running": true, "not running": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newHome(t)
			test(t, home, func() {
				if running {
					serve(home)
				}
			})
		})
	}
}

// addDatabase saves a test database as ENGINE/Test. Call it before serve, which needs the password.
func addDatabase(home *apptest.Home, db *dbtest.Database) {
	add := []string{"connection", "add", string(db.Engine) + "/Test", db.URL}
	if db.Engine != dbtest.SQLite {
		home.Setenv("DB_PASSWORD=" + db.Password)
		add = append(add, "--password-env", "DB_PASSWORD")
	}
	home.OK(add...)
}

// wantFailure checks for exit code 1 and one line on standard error that holds every part.
func wantFailure(t *testing.T, result apptest.Result, parts ...string) {
	t.Helper()
	if result.Code != 1 || result.Stdout != "" || !strings.HasPrefix(result.Stderr, "sluice: ") || strings.Count(result.Stderr, "\n") != 1 {
		t.Errorf("want one plain failure, got %s", result)
	}
	apptest.Contains(t, result.Stderr, parts...)
}

type savedConnection struct {
	Project, Environment, Engine, Database, Address string
	PasswordSource                                  string `json:"password_source"`
	Production                                      bool
	ReadOnly                                        bool `json:"read_only"`
}

func saved(home *apptest.Home) (connections []savedConnection) {
	home.JSON(&connections, "connection", "list", "--json")
	return connections
}

// eachDataFile visits the data folder and everything in it.
func eachDataFile(t *testing.T, home *apptest.Home, visit func(path string, mode fs.FileMode)) {
	t.Helper()
	must(t, filepath.Walk(home.Data, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info.Mode())
		}
		return err
	}))
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	must(tb, err)
	return string(content)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
