package host

// Model is a host that can be run as a plain model.
type Model interface {
	Host
	Ask(Question) (Answer, error)
}

// Question is what a host is asked as a plain model: with no tools, hooks or
// instruction files. The caller runs the programs, so hooks import none of that.
type Question struct {
	// Instructions take the place of the agent's own.
	Instructions, Prompt string
	// StrictSchema is the answer's JSON Schema in OpenAI's strict form, if it has one.
	StrictSchema []byte
	// ModelFlags choose the model, if the user has.
	ModelFlags []string
	// Folder is empty, and is removed afterwards.
	Folder string
	// Run starts the host's program. An exit status is no error.
	Run func(Process) (Output, error)
}

// Process is one run of a host's program.
type Process struct {
	Args, Env []string
	Stdin     string
	// Folder is where it runs, once Files are written there.
	Folder string
	Files  map[string][]byte
}

// Output is what a program printed.
type Output struct {
	Stdout, Stderr string
	Failed         bool
	// Complaint is the last thing that it said.
	Complaint string
}

// Answer is a model's text or, if Failure is set, its account of why there is none.
type Answer struct {
	Text, Failure string
	Tokens        int
	// Status is the failure's HTTP status, if known.
	Status int
}
