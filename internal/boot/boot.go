// Package boot lets a job run before the program's later packages are
// initialised, which they are only if the job turns out to need them.
package boot

import "sync"

// The channels are nil unless Early was called.
var (
	needed, loaded chan struct{}
	ask            sync.Once
)

// Early is called from an init function, and holds it up until the job calls
// Need. The job must end the process.
func Early(job func()) {
	needed, loaded = make(chan struct{}), make(chan struct{})
	go job()
	<-needed
}

// Need returns once every package is initialised. It must come before any use
// of a package that the caller reaches without importing it.
func Need() {
	if needed != nil {
		ask.Do(func() { close(needed) })
		<-loaded
	}
}

// Done is called by main. If there is an early job, it leaves the process to that.
func Done() {
	if loaded != nil {
		close(loaded)
		select {}
	}
}
