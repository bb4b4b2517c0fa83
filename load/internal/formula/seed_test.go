package formula

import _ "github.com/wits/wits/internal/seeded"
