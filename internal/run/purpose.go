package run

import (
	"regexp"
	"time"
)

// Purpose says what a child or a slot is for, where its name does not, so that it
// can be found again after a patch has reordered its siblings. The texts are hashed
// into saves, so their wording is part of the format.
type Purpose struct {
	// Role must be the same for two to match at all.
	Role string
	// RoleIfNamed takes the place of Role for a node that has a name, which says more.
	RoleIfNamed string
	// Structure, and then Settings, tell apart those of one role.
	Structure, Settings string
	// Period, if it is not zero, is a time that a timer never reaches between frames.
	Period time.Duration
}

var threshold = regexp.MustCompile(`([<>=] ?)-?[0-9][0-9a-z.]*`)

// Untuned returns the name of a condition without the numbers that it compares with.
func Untuned(name string) string { return threshold.ReplaceAllString(name, "$1") }
