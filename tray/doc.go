// Package tray is the desktop app: the icon, its menu, and the loop that redraws
// them and the window from the Service's snapshots.
//
// The menu is made with fyne.io/systray itself. Fyne's wrapper rebuilds the
// menu on each change, which renumbers the items and loses a click in flight;
// it also keeps a hidden OpenGL window, and panics on quit with no session bus.
package tray
