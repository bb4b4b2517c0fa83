package document

import _ "github.com/wits/wits/internal/seeded"
