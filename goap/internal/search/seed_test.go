package search

import _ "github.com/wits/wits/internal/seeded"
