package retry

import "time"

// Delay returns how long something sits out after so many failures in a row, which
// is at least one: first, and then twice as long each time, up to most.
func Delay(first, most time.Duration, failures int) time.Duration {
	if doublings := min(failures-1, 63); first <= most>>doublings {
		return first << doublings
	}
	return most
}
