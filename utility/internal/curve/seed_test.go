package curve

import _ "github.com/wits/wits/internal/seeded"
