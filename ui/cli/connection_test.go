package cli_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sluice/drivers/dbtest"
	"sluice/ui/apptest"
)

func TestAddListTestAndRemoveOnEveryEngine(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		home.Setenv("DB_PASSWORD=" + os.Getenv("SLUICE_TEST_PASSWORD"))
		ready()
		for _, engine := range dbtest.Engines() {
			db, name := dbtest.New(t, engine), string(engine)+"/Test"
			db.Exec(t, "CREATE TABLE notes (id int)")
			addDatabase(home, db)
			apptest.Contains(t, home.OK("connection", "list"), name, db.Name)
			apptest.Contains(t, home.OK("connection", "list", "--json"), `"engine": "`+string(engine), `"database": "`+db.Name)
			apptest.Contains(t, home.OK("status"), "1 connection")
			apptest.Contains(t, home.OK("connection", "test", name), "works", "1 table")
			home.OK("connection", "remove", name)
			apptest.Equal(t, "list after remove", home.OK("connection", "list", "--json"), "[]")
			wantFailure(t, home.Run("connection", "remove", name), "no connection "+name)
			apptest.Equal(t, "the table's rows", db.Value(t, "SELECT count(*) FROM notes"), "0")
		}
	})
}

func TestAddAndRemoveAreInForceAtOnce(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	serve(home)
	client, query := home.Client(), object{"project": "sqlite", "sql": "SELECT 1"}
	addDatabase(home, dbtest.New(t, dbtest.SQLite))
	client.OK(t, "query", query)
	home.OK("connection", "remove", "sqlite/Test")
	text, _ := client.Call(t, "query", query)
	apptest.Contains(t, text, "no connections")
}

func TestNothingConnectsBeforeFirstUse(t *testing.T) {
	t.Parallel()
	database, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	defer database.Close()
	home := newHome(t)
	home.OK("connection", "add", "a/b", "postgres://reader@"+database.Addr().String()+"/billing")
	serve(home)
	home.OK("connection", "add", "a/c", "mysql://reader@"+database.Addr().String()+"/billing")
	home.Client().OK(t, "list_connections", nil)
	must(t, database.SetDeadline(time.Now().Add(50*time.Millisecond)))
	if _, err := database.Accept(); err == nil {
		t.Error("Sluice connected")
	}
}

func TestAFailedTestGivesTheCause(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		ready()
		must(t, os.WriteFile(filepath.Join(home.Dir, "letter.txt"), []byte(strings.Repeat("not a database\n", 100)), 0o600))
		url := dbtest.New(t, dbtest.Postgres).URL
		for cause, target := range map[string][]string{
			"does not exist":          {"missing.db"},
			"not an SQLite database":  {"letter.txt"},
			"rejected the login":      {url, "--password-command", "echo wrong"},
			"UNSET is not set":        {url, "--password-env", "UNSET"},
			"password command failed": {url, "--password-command", "exit 3"},
		} {
			home.OK(append([]string{"connection", "add", "a/b"}, target...)...)
			wantFailure(t, home.Run("connection", "test", "a/b"), "cannot connect to a/b", cause)
			home.OK("connection", "remove", "a/b")
		}
		if _, err := os.Stat(filepath.Join(home.Dir, "missing.db")); err == nil {
			t.Error("the missing file was made")
		}
	})
}

func TestNamesMatchWithoutCaseAccentsOrOuterSpaces(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		ready()
		url := dbtest.New(t, dbtest.SQLite).URL
		home.OK("connection", "add", " Gestão Fiscal / Homologação ", url)
		for _, spelling := range []string{"gestao fiscal/homologacao", "GESTÃO FISCAL/HOMOLOGAÇÃO", " Gesta\u0303o Fiscal/ Homologação"} {
			wantFailure(t, home.Run("connection", "add", spelling, url), "Gestão Fiscal/Homologação already exists")
			apptest.Contains(t, home.OK("connection", "test", spelling), "Gestão Fiscal/Homologação works")
		}
		apptest.Contains(t, home.OK("connection", "add", "GESTAO FISCAL/Local", url), "Gestão Fiscal/Local")
		wantFailure(t, home.Run("connection", "test", "gestao/local"), "Gestão Fiscal/Homologação, Gestão Fiscal/Local")
		home.OK("connection", "remove", "gestao fiscal/LOCAL")
		apptest.Equal(t, "connections left", len(saved(home)), 1)
	})
}

func TestBadConnectionsAreNotSaved(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		ready()
		for _, name := range []string{"billing", "billing/", "/Test", " / ", "a/b/c", "a/line\nbreak", "a/\xff", "a/" + strings.Repeat("x", 101)} {
			wantFailure(t, home.Run("connection", "add", name, unusedURL), "name")
		}
		for want, target := range map[string][]string{
			"not understood":  {"redis://db.invalid"},
			"1 to 65535":      {"postgres://db.invalid:99999/billing"},
			"own store":       {filepath.Join(home.Data, "sluice.db")},
			"has no password": {"notes.db", "--password-env", "A"},
			"one way only":    {unusedURL, "--password-env", "A", "--password-command", "true"},
			"takes a command": {unusedURL, "--password-command", " "},
			"no password;":    {unusedURL, "--password-stdin"},
		} {
			wantFailure(t, home.Run(append([]string{"connection", "add", "a/b"}, target...)...), want)
		}
		apptest.Equal(t, "connections", len(saved(home)), 0)
	})
}

func TestProductionMarks(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		ready()
		type marks struct{ production, readOnly bool }
		for typed, want := range map[string]marks{
			"prod": {true, true}, "Production": {true, true}, "PRODUÇÃO": {true, true}, "producción": {true, true}, "Live": {true, true},
			"Development": {}, "preprod": {},
			"prod --production=false": {}, "prod --read-only=false": {true, false},
			"eu --production": {true, true}, "eu --read-only": {false, true},
		} {
			home.OK(strings.Fields("connection add billing/" + typed + " " + unusedURL)...)
			got := saved(home)[0]
			apptest.Equal(t, typed, marks{got.Production, got.ReadOnly}, want)
			home.OK("connection", "remove", "billing/"+got.Environment)
		}
	})
}

func TestAddRemarksOnWhatMaySurprise(t *testing.T) {
	t.Parallel()
	home := apptest.NewHome(t)
	apptest.Contains(t, home.OK("connection", "add", "a/server", "mysql://reader@db.invalid"), "every database on the server")
	apptest.Contains(t, home.Run("connection", "add", "a/file", "~/new.db").Stderr, "no file at "+filepath.Join(home.Dir, "new.db"))
	apptest.Contains(t, home.Run("connection", "add", "a/options", unusedURL+"?pool_size=5").Stderr, "does not use", "pool_size")
}

func TestARelativePathIsReadFromWhereItWasTyped(t *testing.T) {
	t.Parallel()
	home, db := newHome(t), dbtest.New(t, dbtest.SQLite)
	serve(home)
	elsewhere := *home
	elsewhere.Dir = db.DataDir
	elsewhere.OK("connection", "add", "notes/Local", db.Name)
	apptest.Contains(t, home.OK("connection", "test", "notes/Local"), "works")
}
