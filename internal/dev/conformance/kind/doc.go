// Package kind holds kind's files to the real kind and the real kubeadm. A script stands in for Docker, so no
// container is started: kind writes each node's kubeadm file, and stops where it would run kubeadm.
package kind
