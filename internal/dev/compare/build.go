package main

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// build leaves out the commit, which the binary would print as its version.
func build(source, binary string) error {
	_, err := tool("go", "-C", source, "build", "-buildvcs=false", "-o", binary, ".")
	return err
}

// buildCommit returns the path of a commit's binary, which it builds once.
func buildCommit(commit, cache, scratch string) (string, error) {
	if commit == "" {
		return "", errors.New("name the old side with -release or -old")
	}
	hash, err := tool("git", "rev-parse", "--verify", commit+"^{commit}")
	if err != nil {
		return "", err
	}
	binary := filepath.Join(cache, "kubewiz-"+hash)
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	archive := filepath.Join(scratch, "release.tar")
	if _, err := tool("git", "archive", "--prefix=release/", "--output", archive, hash); err != nil {
		return "", err
	}
	if _, err := tool("tar", "-C", scratch, "-xf", archive); err != nil {
		return "", err
	}
	return binary, build(filepath.Join(scratch, "release"), binary)
}

func tool(name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(out)), nil
}

// cacheFor names the folder for one binary's transcripts.
func cacheFor(binary, cache string) (string, error) {
	content, err := os.ReadFile(binary)
	return filepath.Join(cache, fmt.Sprintf("%.8x-%d", sha256.Sum256(content), transcriptFormat)), err
}

// oldTranscript plays a scenario on the old binary, unless the cache has the result.
func (c *comparison) oldTranscript(s scenario) ([]byte, error) {
	path := filepath.Join(c.cache, fmt.Sprintf("%.16x.gz", s.sum()))
	if packed, err := os.ReadFile(path); err == nil && !c.fresh {
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	}
	transcript, err := s.play(c.before, c.scratch)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(transcript)
	if err = errors.Join(err, writer.Close()); err != nil {
		return nil, err
	}
	return transcript, writeWhole(path, packed.Bytes())
}

// writeWhole never shows half a file to another run that shares the cache.
func writeWhole(path string, content []byte) error {
	partial := fmt.Sprintf("%s.%s", path, rand.Text())
	if err := writeFile(partial, content); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
