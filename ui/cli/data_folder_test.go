package cli_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/ui/apptest"
)

func TestEverythingInTheDataFolderIsPrivate(t *testing.T) {
	t.Parallel()
	home := newHome(t)
	// As after a restore from a backup.
	must(t, os.Chmod(home.Data, 0o755))
	must(t, os.Chmod(filepath.Join(home.Data, "sluice.db"), 0o644))
	apptest.Start(t, home.Command("sh", "-c", `umask 0; exec "$0" demo`, apptest.Binary(t))).Await("Sluice is on")
	home.Client().OK(t, "query", object{"sql": "SELECT count(*) FROM orders"})
	var seen string
	eachDataFile(t, home, func(path string, mode fs.FileMode) {
		if seen += path + "\n"; mode.Perm()&0o077 != 0 {
			t.Errorf("%s has mode %s", path, mode)
		}
	})
	apptest.Contains(t, seen, "sluice.db", "control.sock", "sample-shop.db")
}

func TestTheDataFolderDefaultsToTheConfigurationFolder(t *testing.T) {
	t.Parallel()
	home := apptest.NewHome(t).WithEnv("SLUICE_HOME=")
	token := home.OK("token")
	apptest.Equal(t, "token", home.WithEnv("SLUICE_HOME=.config/sluice").OK("token"), token)
	wantFailure(t, home.WithEnv("HOME=").Run("token"), "SLUICE_HOME")
	wantFailure(t, home.WithEnv("SLUICE_HOME=.config/sluice/sluice.db").Run("token"), "SLUICE_HOME")
}

func TestAwkwardDataFoldersWork(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{strings.Repeat(strings.Repeat("long", 20)+"/", 5), "my data/é?#%41&'"} {
		home := apptest.NewHome(t)
		home.Data = filepath.Join(home.Dir, folder)
		home.UseFreePort()
		serve(home)
		home.OK("demo")
		apptest.Equal(t, "running", statusOf(home).Running, true)
		apptest.Contains(t, home.Client().OK(t, "list_tables", nil), "customers")
		apptest.Contains(t, readFile(t, filepath.Join(home.Data, "sluice.db")), "sample-shop")
	}
}

func TestAStoreThatCannotBeReadIsLeftUntouched(t *testing.T) {
	t.Parallel()
	const userVersionOffset = 60
	for want, spoil := range map[string]func([]byte){
		"newer Sluice": func(file []byte) { binary.BigEndian.PutUint32(file[userVersionOffset:], 999) },
		"backup":       func(file []byte) { copy(file, "something else") },
	} {
		home := newHome(t)
		path := filepath.Join(home.Data, "sluice.db")
		file := []byte(readFile(t, path))
		spoil(file)
		must(t, os.WriteFile(path, file, 0o600))
		for _, line := range []string{"status", "serve", "demo", "token --regenerate", "config set max-rows 5", "connection add a/b " + unusedURL} {
			wantFailure(t, home.Run(strings.Fields(line)...), path, want)
		}
		apptest.Equal(t, "untouched", readFile(t, path) == string(file), true)
	}
}

func TestTwentyCommandsAtOnce(t *testing.T) {
	runningAndNot(t, func(t *testing.T, home *apptest.Home, ready func()) {
		ready()
		var adds, tokens []*apptest.Process
		for n := range 15 {
			// Five of the names are asked for twice.
			adds = append(adds, home.Start("connection", "add", fmt.Sprint("billing/", n%10), unusedURL))
			if n%3 == 0 {
				tokens = append(tokens, home.Start("token"))
			}
		}
		succeeded := 0
		for _, add := range adds {
			if result := add.Wait(); result.Code == 0 {
				succeeded++
			} else {
				wantFailure(t, result, "already exists")
			}
		}
		apptest.Equal(t, "adds that succeeded", succeeded, 10)
		apptest.Equal(t, "connections", len(saved(home)), 10)
		want := home.Run("token")
		for _, token := range tokens {
			apptest.Equal(t, "token", token.Wait(), want)
		}
	})
}

func TestCommandsRacingTheFirstStartAllSucceed(t *testing.T) {
	t.Parallel()
	home := apptest.NewHome(t)
	server := home.Start("serve", "--port", fmt.Sprint(apptest.FreePort(t)))
	var adds []*apptest.Process
	for n := range 5 {
		adds = append(adds, home.Start("connection", "add", fmt.Sprint("billing/", n), unusedURL))
	}
	for _, add := range adds {
		apptest.Equal(t, "standard error", add.Wait().Stderr, "")
	}
	server.Await("Sluice is on")
	apptest.Equal(t, "connections served", strings.Count(home.Client().OK(t, "list_connections", nil), `"project":"billing"`), 5)
}
