// Package locale, imported for its effect, keeps Fyne from printing errors
// about a locale that is no language tag, such as C.UTF-8 or de_DE@euro.
//
// Fyne reads the locale while it is initialised, so even `sluice version` would
// print them. Go initialises ready packages in the order of their paths, which
// puts this one before text/template, for which Fyne waits. That holds as long
// as this package imports nothing that text/template does not.
package locale

import (
	"os"
	"strings"
)

func init() {
	// The first of these that is set is the one that Fyne reads.
	for _, name := range []string{"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"} {
		locales := os.Getenv(name)
		if locales == "" {
			continue
		}
		if languages, changed := readable(locales); changed {
			// Should this fail, the only cost is Fyne's complaint.
			_ = os.Setenv("LANGUAGE", languages)
		}
		return
	}
}

// readable mends a list of locales, separated by colons, for Fyne.
func readable(locales string) (languages string, changed bool) {
	list := strings.Split(locales, ":")
	for i, locale := range list {
		name, _, _ := strings.Cut(locale, ".")
		language, _, _ := strings.Cut(name, "@")
		if language == "" || language == "C" || language == "POSIX" {
			language = "en"
		}
		list[i], changed = language, changed || language != name
	}
	return strings.Join(list, ":"), changed
}
