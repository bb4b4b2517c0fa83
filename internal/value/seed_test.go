package value

import _ "github.com/wits/wits/internal/seeded"
