package policy

// Mode says how much assistants may do.
type Mode string

// ReadOnly is the mode in which nothing is written.
const ReadOnly Mode = "read-only"
