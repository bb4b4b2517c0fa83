package run

import _ "github.com/wits/wits/internal/seeded"
