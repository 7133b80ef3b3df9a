package cli_test

import (
	"os"
	"strings"
	"testing"

	"sluice/ui/apptest"
)

func TestVersionAndHelpNeedNoDataFolder(t *testing.T) {
	t.Parallel()
	home := apptest.NewHome(t)
	apptest.Equal(t, "version", home.Run("version"), apptest.Result{Stdout: "sluice " + apptest.Version + "\n"})
	apptest.Contains(t, home.OK("--help"), "demo", "serve", "connection", "config", "token", "client", "status")
	apptest.Contains(t, home.OK("connection"), "add", "list", "test", "remove")
	if _, err := os.Stat(home.Data); err == nil {
		t.Error("the data folder was made")
	}
}

func TestAMistypedCommandGetsOneLineThatRepeatsNoPassword(t *testing.T) {
	t.Parallel()
	home := apptest.NewHome(t)
	const url, add = "postgres://reader:hunter2@db.invalid/billing", "connection add a/b " + unusedURL
	for line, want := range map[string]string{
		"statsu":                           "status",
		"connection lsit":                  "list",
		url:                                "sluice --help",
		"connection " + url:                "sluice connection --help",
		"connection add " + url:            "PROJECT/ENV URL",
		"connection add " + url + " a/b":   "PROJECT/ENV",
		"connection test " + url:           "PROJECT/ENV",
		"connection add a/b " + url + " x": "quotes",
		add + " --password=hunter2":        "--password",
		add + " -phunter2":                 "-p",
		add + " --password-stdin=hunter2":  "--password-stdin",
		add + " ---password=hunter2":       "--help",
		add + " --password-env":            "--password-env",
		add + " --password-env hunter2!":   "name of a variable",
		"status " + url:                    "usage",
		"client json emacs":                "claude-code",
	} {
		result := home.Run(strings.Fields(line)...)
		if wantFailure(t, result, want); strings.Contains(result.Stderr, "hunter2") {
			t.Errorf("the password is repeated: %s", result.Stderr)
		}
	}
}

func TestWithoutADesktopTheAppPointsToServe(t *testing.T) {
	t.Parallel()
	wantFailure(t, apptest.NewHome(t).Run(), "sluice serve")
}
