package ui

import (
	"regexp"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

func heading(text string) *widget.Label {
	return widget.NewLabelWithStyle(text, fyne.TextAlignLeading, fyne.TextStyle{Bold: true})
}

// code is text that the person may want to select and copy.
func code(text string) *widget.Label {
	return &widget.Label{Text: text, TextStyle: fyne.TextStyle{Monospace: true}, Selectable: true}
}

// muted is secondary text. A label of low importance would be too faint to read.
func muted(text string) *widget.RichText {
	return widget.NewRichText(&widget.TextSegment{Text: text, Style: widget.RichTextStyle{ColorName: colorMuted, SizeName: theme.SizeNameText}})
}

// note is a muted paragraph.
func note(text string) *widget.RichText {
	paragraph := muted(text)
	paragraph.Wrapping = fyne.TextWrapWord
	return paragraph
}

var backticked = regexp.MustCompile("`([^`]*)`")

// sentence dresses an error, which is worded for a terminal, for a window.
func sentence(err error) string {
	text := backticked.ReplaceAllString(err.Error(), "“$1”")
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}
