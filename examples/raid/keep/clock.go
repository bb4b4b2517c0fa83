package keep

import (
	"fmt"
	"time"
)

// Rate is the number of frames in a second, and Tick the length of one.
const (
	Rate = 60
	Tick = time.Second / Rate
)

// Clock returns a number of frames as minutes and seconds.
func Clock(frames int) string { return fmt.Sprintf("%d:%02d", frames/Rate/60, frames/Rate%60) }
