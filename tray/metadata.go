package tray

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
)

// metadata repeats FyneApp.toml, which Fyne reads only if it lies beside the
// binary. It leaves out the ID: with one, Fyne keeps a preferences folder of its
// own outside the data folder.
var metadata = fyne.AppMetadata{
	Name:       "Sluice",
	Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
	Migrations: map[string]bool{"fyneDo": true},
}
