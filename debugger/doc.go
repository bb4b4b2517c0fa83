// Package debugger serves a web page that shows brains as they run, rewinds
// them, and says why each part is running or not:
//
//	dbg := debugger.New(debugger.Options{})
//	server, err := debugger.Listen(":6061", dbg) // on loopback
//	defer server.Close()
//	debugger.Attach(dbg, "boss", func() (*brain.Brain[*Boss], *Boss) { return mind, boss })
//
//	for range ticker.C {
//		if dbg.Proceed() {
//			world.Update(dt)
//		}
//	}
//
// The page is embedded, and loads nothing from elsewhere. It lays out small machines
// with dagre (MIT licence, https://github.com/dagrejs/dagre).
//
// A brain is touched only within [Debugger.Proceed], and is observed only while
// a page looks at it, so thousands can be attached.
package debugger
