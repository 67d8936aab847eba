package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// serve answers for every site, from a folder of its name, and for every registry, from the folder images.
func serve(folder string) error {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		log.Print(r.Method, " ", r.Host, r.URL)
		repository, reference := path.Split(r.URL.Path)
		switch {
		case !strings.HasPrefix(repository, "/v2/"):
			http.FileServer(http.Dir(filepath.Join(folder, path.Base(r.Host)))).ServeHTTP(w, r)
		case strings.HasSuffix(repository, "/blobs/") && r.TLS != nil:
			// Emulated TLS is slow.
			http.Redirect(w, r, "http://"+r.Host+r.URL.Path, http.StatusTemporaryRedirect)
		default:
			serveImage(w, r, filepath.Join(folder, "images"), repository, reference)
		}
	})
	go func() { log.Fatal(http.ListenAndServe(":80", handler)) }()
	return http.ListenAndServeTLS(":443", folder+".crt", folder+".key", handler)
}

// serveImage finds an image by the last word of its name, and by its tag if there is a file for that.
func serveImage(w http.ResponseWriter, r *http.Request, folder, repository, reference string) {
	if strings.HasSuffix(repository, "/manifests/") {
		w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
	}
	name := path.Base(path.Dir(path.Clean(repository)))
	for _, file := range []string{name + ":" + reference, reference, name} {
		if info, err := os.Stat(filepath.Join(folder, file)); err == nil && !info.IsDir() {
			http.ServeFile(w, r, filepath.Join(folder, file))
			return
		}
	}
	http.NotFound(w, r)
}

// get asks for a URL with the authority and the client certificate that a kubeconfig holds.
func get(kubeconfig, url string) error {
	var config struct {
		Clusters []struct{ Cluster credentials }
		Users    []struct{ User credentials }
	}
	text, err := os.ReadFile(kubeconfig)
	if err == nil {
		err = yaml.Unmarshal(text, &config)
	}
	if err != nil || len(config.Clusters) == 0 || len(config.Users) == 0 {
		return fmt.Errorf("%s is no kubeconfig: %w", kubeconfig, err)
	}
	certificate, err := tls.X509KeyPair(config.Users[0].User.Certificate, config.Users[0].User.Key)
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(config.Clusters[0].Cluster.Authority)
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{certificate}}}}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	return nil
}

type credentials struct {
	Authority   []byte `json:"certificate-authority-data"`
	Certificate []byte `json:"client-certificate-data"`
	Key         []byte `json:"client-key-data"`
}
