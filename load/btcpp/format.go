package btcpp

import (
	"errors"

	"github.com/wits/wits/brain"
	"github.com/wits/wits/load"
)

// Format returns the format, to pass to [load.Registry.Load] or a [load.Reader].
func Format() load.Format { return load.Format{} }

// Export returns a tree as XML of format 4.
func Export(*brain.Outline) ([]byte, error) { return nil, errors.ErrUnsupported }
