// Package conformance runs cases from outside the project against the public
// API. Its tests read the folder that WITS_CASES names, and skip without it.
package conformance
