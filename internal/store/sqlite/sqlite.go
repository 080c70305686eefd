// Package sqlite links the driver that store opens by name. Programs and tests
// import it, and store does not, so that a hook can answer before it is initialised.
package sqlite

import _ "modernc.org/sqlite" // registers the driver
