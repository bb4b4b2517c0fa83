//go:build !(linux || darwin || freebsd)

package profile

import "time"

const hasThreadTime = false

func threadTime() time.Duration { return 0 }
