package tournament

import _ "github.com/wits/wits/internal/seeded"
