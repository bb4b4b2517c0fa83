package ledger

import _ "github.com/wits/wits/internal/seeded"
