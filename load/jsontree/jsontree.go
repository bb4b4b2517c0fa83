// Package jsontree reads behaviour trees written as JSON nodes, each with a NodeType.
package jsontree

import "github.com/wits/wits/load"

// Format returns the format, to pass to [load.Registry.Load] or a [load.Reader].
func Format() load.Format { return load.Format{} }
