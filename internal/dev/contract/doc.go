// Package contract tests what every target promises: each setting of the user's is written or reported,
// importing the files and writing them again gives the same files, and a target that a fix names accepts
// the setting. It runs on all of Target.Choices, so a new target is tested with no change here.
package contract
