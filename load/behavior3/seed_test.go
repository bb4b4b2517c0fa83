package behavior3_test

import _ "github.com/wits/wits/internal/seeded"
