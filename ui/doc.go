// Package ui holds Sluice's windows, a file to a screen. A screen draws the
// Service's snapshots and reports clicks; the Controller calls the Service off
// the UI thread, and shows the person what came of it.
package ui
