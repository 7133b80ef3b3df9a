package apptest

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

// Ports lie below the kernel's own range, where an outgoing connection could
// take one before the test listens on it, or during a restart.
const firstPort, portCount = 10_000, 8_000

var givenPorts sync.Map

// FreePort returns a loopback port that is free, and that no other test in this process has.
func FreePort(tb testing.TB) int {
	tb.Helper()
	for range 100 {
		port := firstPort + rand.IntN(portCount)
		if _, given := givenPorts.LoadOrStore(port, true); given {
			continue
		}
		if listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			listener.Close()
			return port
		}
	}
	tb.Fatal("apptest: no free port")
	return 0
}

// UseFreePort saves a free port as the port setting, and returns it.
func (h *Home) UseFreePort() int {
	h.tb.Helper()
	port := FreePort(h.tb)
	h.OK("config", "set", "port", strconv.Itoa(port))
	return port
}
