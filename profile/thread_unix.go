//go:build linux || darwin || freebsd

package profile

import (
	"time"

	"golang.org/x/sys/unix"
)

const hasThreadTime = true

// threadTime returns the CPU time that the current thread has used.
func threadTime() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &t) // it fails only for an unknown clock
	return time.Duration(t.Nano())
}
