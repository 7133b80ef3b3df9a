package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

const (
	colorCard        fyne.ThemeColorName = "sluiceCard"
	colorFailureCard fyne.ThemeColorName = "sluiceFailureCard"
	colorOffTrack    fyne.ThemeColorName = "sluiceOffTrack"
	colorMuted                           = theme.ColorNamePlaceHolder
)

var colors = map[fyne.ThemeColorName]struct{ light, dark uint32 }{
	theme.ColorNameBackground:          {0xf3f5f8, 0x16191e},
	theme.ColorNameForeground:          {0x1b2129, 0xe9edf2},
	theme.ColorNamePrimary:             {0x1272c4, 0x1777c9},
	theme.ColorNameForegroundOnPrimary: {0xffffff, 0xffffff},
	theme.ColorNameButton:              {0xe4e9f0, 0x353c47},
	theme.ColorNameSeparator:           {0xdde2e9, 0x323842},
	theme.ColorNameError:               {0xc22f2f, 0xff8a80},
	colorMuted:                         {0x5c6673, 0x9aa4b1},
	colorOffTrack:                      {0x8a939f, 0x69727e},
	colorCard:                          {0xffffff, 0x21262d},
	colorFailureCard:                   {0xfde9e7, 0x402225},
}

// palette is Fyne's theme in Sluice's colours, fixed to light or dark.
type palette struct{ variant fyne.ThemeVariant }

func paletteFor(dark bool) palette {
	if dark {
		return palette{theme.VariantDark}
	}
	return palette{theme.VariantLight}
}

func (p palette) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	pair, own := colors[name]
	if !own {
		return theme.DefaultTheme().Color(name, p.variant)
	}
	rgb := pair.light
	if p.variant == theme.VariantDark {
		rgb = pair.dark
	}
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

func (palette) Font(style fyne.TextStyle) fyne.Resource    { return theme.DefaultTheme().Font(style) }
func (palette) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }
func (palette) Size(name fyne.ThemeSizeName) float32       { return theme.DefaultTheme().Size(name) }
