//go:build !race

package load_test

const poolsForget = false
