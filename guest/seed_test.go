package guest_test

import _ "github.com/wits/wits/internal/seeded"
