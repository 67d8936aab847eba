// Package codes tests that some test expects each diagnostic code. It reads the tests and does not run
// them, so it finds a code that was forgotten, but not a test that names a code and asserts nothing.
package codes
