package locale

import "testing"

func TestOnlyLocalesThatFyneCannotReadAreChanged(t *testing.T) {
	for locales, want := range map[string]string{
		"C.UTF-8":           "en",
		"POSIX":             "en",
		"de_DE@euro":        "de_DE",
		"pt_BR:C":           "pt_BR:en",
		"pt_BR.UTF-8":       "",
		"es_MX:es":          "",
		"sr_RS.UTF-8@latin": "",
	} {
		if got, changed := readable(locales); changed != (want != "") || changed && got != want {
			t.Errorf("readable(%q) = %q, %t; want the change %q", locales, got, changed, want)
		}
	}
}
