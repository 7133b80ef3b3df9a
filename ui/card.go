package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// card is a rounded panel. It is a widget so that it follows a change of theme.
type card struct {
	widget.BaseWidget
	fill       fyne.ThemeColorName
	background *canvas.Rectangle
	content    fyne.CanvasObject
}

func newCard(fill fyne.ThemeColorName, content fyne.CanvasObject) *card {
	c := &card{fill: fill, background: &canvas.Rectangle{CornerRadius: 10, StrokeWidth: 1}, content: content}
	c.ExtendBaseWidget(c)
	return c
}

func (c *card) CreateRenderer() fyne.WidgetRenderer {
	c.paint()
	return widget.NewSimpleRenderer(container.NewStack(c.background, inset(6, 8, c.content)))
}

func (c *card) Refresh() {
	c.paint()
	c.BaseWidget.Refresh()
}

func (c *card) paint() {
	c.background.FillColor, c.background.StrokeColor = theme.Color(c.fill), theme.Color(theme.ColorNameSeparator)
}
