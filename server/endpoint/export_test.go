package endpoint

// IdleSession lets a test reach the sweep without waiting minutes.
var IdleSession = &idleSession
