//go:build race

package load_test

// poolsForget is set under the race detector, which makes a sync.Pool drop
// items at random, so that what borrows from one allocates.
const poolsForget = true
