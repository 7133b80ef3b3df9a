package tray

import (
	"fyne.io/systray"

	"sluice/server"
	"sluice/ui"
)

// menu is what the panel shows: the icon and the items under it.
type menu struct {
	icons                                icons
	status, enable, copyJSON, open, quit *systray.MenuItem
	// drawn is the status line on show, which sums up all that the menu depends on.
	drawn string
}

func newMenu(icons icons, state server.Snapshot) *menu {
	m := &menu{icons: icons}
	m.status = systray.AddMenuItem("", "")
	m.status.Disable()
	systray.AddSeparator()
	m.enable = systray.AddMenuItemCheckbox("Enable MCP server", "", false)
	m.copyJSON = systray.AddMenuItem("Copy JSON", "")
	systray.AddSeparator()
	m.open = systray.AddMenuItem("Open Sluice", "")
	m.quit = systray.AddMenuItem("Quit", "")
	m.draw(state)
	return m
}

// draw does nothing unless something shown has changed, as a panel may rebuild an open menu.
func (m *menu) draw(state server.Snapshot) {
	status := ui.Status(state)
	if status == m.drawn {
		return
	}
	m.drawn = status
	if state.On {
		systray.SetIcon(m.icons.on)
		m.enable.Check()
	} else {
		systray.SetIcon(m.icons.off)
		m.enable.Uncheck()
	}
	systray.SetTooltip(metadata.Name + ": " + status)
	m.status.SetTitle(status)
}
