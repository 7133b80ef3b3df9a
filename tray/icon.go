package tray

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"runtime"

	"github.com/fyne-io/image/ico"
	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"

	"sluice/assets"
)

// iconSize is a multiple of the drawings' 16 units. The panel scales it down.
const iconSize = 64

// icons holds the tray's pictures, in the format that this system's tray takes.
type icons struct{ on, off []byte }

func renderIcons() (icons, error) {
	on, onErr := renderIcon(assets.IconOn)
	off, offErr := renderIcon(assets.IconOff)
	if err := errors.Join(onErr, offErr); err != nil {
		return icons{}, fmt.Errorf("cannot draw the tray icon: %w", err)
	}
	return icons{on, off}, nil
}

func renderIcon(svg []byte) ([]byte, error) {
	drawing, err := oksvg.ReadIconStream(bytes.NewReader(svg))
	if err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, iconSize, iconSize))
	drawing.SetTarget(0, 0, iconSize, iconSize)
	drawing.Draw(rasterx.NewDasher(iconSize, iconSize, rasterx.NewScannerGV(iconSize, iconSize, picture, picture.Rect)), 1)
	hardenEdges(picture)

	encode := png.Encode
	if runtime.GOOS == "windows" {
		encode = ico.Encode
	}
	var file bytes.Buffer
	err = encode(&file, picture)
	return file.Bytes(), err
}

// hardenEdges makes each pixel clear or opaque, because on Linux systray
// scrambles the colour of those in between.
func hardenEdges(picture *image.NRGBA) {
	for y := range iconSize {
		for x := range iconSize {
			pixel := picture.NRGBAAt(x, y)
			if pixel.A < 0x80 {
				pixel = color.NRGBA{}
			} else {
				pixel.A = 0xff
			}
			picture.SetNRGBA(x, y, pixel)
		}
	}
}
