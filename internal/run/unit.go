package run

import "time"

// UnitRemedy ends a warning about a duration of which [LacksUnit] holds.
const UnitRemedy = "looks like a number with no unit, which counts nanoseconds; multiply it by time.Second or time.Millisecond"

// LacksUnit reports whether a duration is far shorter than any frame, as a count
// of seconds or milliseconds is when its unit is left out.
func LacksUnit(d time.Duration) bool { return d > 0 && d < 100*time.Microsecond }
