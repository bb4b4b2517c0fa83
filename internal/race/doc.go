// Package race tells tests whether the race detector is on. It slows the loaders
// twentyfold, and makes a sync.Pool drop items at random, so a test of time or of
// allocation means nothing under it.
package race
