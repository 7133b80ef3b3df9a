package dbtest

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

func TestExecAndValue(t *testing.T) {
	Each(t, func(t *testing.T, db *Database) {
		db.Exec(t, "CREATE TABLE notes (id int, body text); INSERT INTO notes VALUES (1, 'é;🌊'), (2, NULL);")
		for query, want := range map[string]string{
			"SELECT count(*) FROM notes":              "2",
			"SELECT body, id FROM notes ORDER BY id":  "é;🌊",
			"SELECT body FROM notes WHERE id = 2":     "NULL",
			"SELECT id FROM notes WHERE body IS NULL": "2",
		} {
			if got := db.Value(t, query); got != want {
				t.Errorf("%s = %q, want %q", query, got, want)
			}
		}
	})
}

func TestDropsWithATransactionOpen(t *testing.T) {
	Each(t, func(t *testing.T, observer *Database) {
		var name string
		t.Run("owner", func(owner *testing.T) {
			db := New(owner, observer.Engine)
			name = db.Name
			db.Exec(owner, "CREATE TABLE notes (id int)")
			tx, err := db.open(t, name).BeginTx(context.Background(), nil)
			if err != nil {
				owner.Fatal(err)
			}
			t.Cleanup(func() { _ = tx.Rollback() })
			if _, err := tx.Exec("INSERT INTO notes VALUES (1)"); err != nil {
				owner.Fatal(err)
			}
		})
		query := "SELECT count(*) FROM information_schema.schemata WHERE schema_name = '" + name + "'"
		if observer.Engine == Postgres {
			query = "SELECT count(*) FROM pg_database WHERE datname = '" + name + "'"
		}
		if observer.Value(t, query) != "0" {
			t.Errorf("%s outlived its test", name)
		}
	}, Postgres, MySQL, MariaDB)
}

func TestServersNeedThePassword(t *testing.T) {
	Each(t, func(t *testing.T, db *Database) {
		for _, user := range []string{db.User, "root"} {
			stranger := Database{Engine: db.Engine, Addr: db.Addr, User: user}
			if stranger.open(t, db.Name).Ping() == nil {
				t.Errorf("%s logged in without a password", user)
			}
		}
	}, Postgres, MySQL, MariaDB)
}

// A test that Sluice refuses to write a file proves nothing if the server would refuse too.
func TestServersCanWriteFiles(t *testing.T) {
	Each(t, func(t *testing.T, db *Database) {
		path := filepath.Join(db.DataDir, db.Name+".out")
		if db.Engine == Postgres {
			db.Exec(t, "COPY (SELECT 1) TO '"+path+"'")
		} else {
			db.Exec(t, "SELECT 1 INTO OUTFILE '"+path+"'")
		}
		if err := os.Remove(path); err != nil {
			t.Error(err)
		}
	}, Postgres, MySQL, MariaDB)
}

func TestPostgresHasContribExtensions(t *testing.T) {
	New(t, Postgres).Exec(t, "CREATE EXTENSION dblink; CREATE EXTENSION hstore; CREATE EXTENSION pgcrypto")
}
