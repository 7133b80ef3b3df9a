// Package assets holds the files that are built into Sluice.
package assets
