package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

const toggleWidth, toggleHeight, toggleMargin = 52, 32, 3

// toggle is an on/off switch. A tap only asks for the change, and the switch
// moves on setOn, so it never shows a state that is not in force.
type toggle struct {
	widget.BaseWidget
	on, focused bool
	request     func(on bool)
	ring, track *canvas.Rectangle
	knob        *canvas.Circle
}

func newToggle(request func(on bool)) *toggle {
	t := &toggle{request: request, ring: pill(0), track: pill(toggleMargin), knob: canvas.NewCircle(color.White)}
	t.knob.Resize(fyne.NewSquareSize(toggleHeight - 4*toggleMargin))
	t.ExtendBaseWidget(t)
	return t
}

func pill(margin float32) *canvas.Rectangle {
	shape := &canvas.Rectangle{CornerRadius: toggleHeight/2 - margin}
	shape.Move(fyne.NewSquareOffsetPos(margin))
	shape.Resize(fyne.NewSize(toggleWidth-2*margin, toggleHeight-2*margin))
	return shape
}

func (t *toggle) setOn(on bool) {
	t.on = on
	t.Refresh()
}

func (t *toggle) CreateRenderer() fyne.WidgetRenderer {
	t.paint()
	return widget.NewSimpleRenderer(container.NewWithoutLayout(t.ring, t.track, t.knob))
}

func (t *toggle) Refresh() {
	t.paint()
	t.BaseWidget.Refresh()
}

func (t *toggle) paint() {
	track, knobAt := colorOffTrack, fyne.NewSquareOffsetPos(2*toggleMargin)
	if t.on {
		track, knobAt = theme.ColorNamePrimary, knobAt.AddXY(toggleWidth-toggleHeight, 0)
	}
	t.track.FillColor = theme.Color(track)
	t.knob.Move(knobAt)
	t.ring.FillColor = color.Transparent
	if t.focused {
		t.ring.FillColor = theme.Color(theme.ColorNameSelection)
	}
}

func (t *toggle) MinSize() fyne.Size      { return fyne.NewSize(toggleWidth, toggleHeight) }
func (t *toggle) Cursor() desktop.Cursor  { return desktop.PointerCursor }
func (t *toggle) Tapped(*fyne.PointEvent) { t.request(!t.on) }
func (t *toggle) TypedRune(rune)          {}

func (t *toggle) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace {
		t.request(!t.on)
	}
}

func (t *toggle) FocusGained() {
	t.focused = true
	t.Refresh()
}

func (t *toggle) FocusLost() {
	t.focused = false
	t.Refresh()
}
