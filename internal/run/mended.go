package run

import "strings"

// Mended is what a Check returns, under the Patched flag, if it has kept its run
// by resetting parts of it. Each string is a note for the report.
type Mended []string

func (m Mended) Error() string { return strings.Join(m, "; ") }
