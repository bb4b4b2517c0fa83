// Package seeded fixes the seed of the property tests of each package whose
// tests import it, so that a run of the tests can be repeated. To explore, pass
// -rapid.seed=0 and more -rapid.checks.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
