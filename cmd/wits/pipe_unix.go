//go:build unix

package main

import (
	"errors"
	"os/signal"
	"syscall"
)

// outlivePipe makes a write to a closed pipe an error, so that a recording can still be finished.
func outlivePipe() { signal.Ignore(syscall.SIGPIPE) }

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
