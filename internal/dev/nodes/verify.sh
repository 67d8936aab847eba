# Checks a cluster of nodes 11 and 12. Source it after env.sh.

# serve_from puts a web server on a node, behind a Service.
serve_from() { # N
	kubectl apply --validate=false -f - <<-END
		{"apiVersion":"v1","kind":"Pod","metadata":{"name":"web$1","labels":{"app":"web$1"}},"spec":{"terminationGracePeriodSeconds":1,
		 "nodeSelector":{"kubernetes.io/hostname":"node$1"},"tolerations":[{"operator":"Exists"}],"containers":[
		  {"name":"web","image":"busybox:1","command":["sh","-c","hostname | tee /tmp/index.html; exec httpd -f -h /tmp"]}]}}
		{"apiVersion":"v1","kind":"Service","metadata":{"name":"web$1"},"spec":{
		 "ipFamilyPolicy":"PreferDualStack","selector":{"app":"web$1"},"ports":[{"port":80}]}}
	END
}

# reach passes if logs and exec work, and the other node's Service answers by name and at each of its addresses.
reach() { # FROM TO
	local host
	kubectl logs "web$1" | grep -x "web$1" || return
	for host in "web$2.default.svc.cluster.local" $(kubectl get service "web$2" -o jsonpath='{.spec.clusterIPs[*]}'); do
		[[ $host != *:* ]] || host=[$host]
		kubectl exec "web$1" -- timeout 20 wget -qO- "http://$host/" | grep -x "web$2" || return
	done
}

# equal_preview holds what a node's kubelet and kube-proxy run with against the profile's preview.
equal_preview() { # PROFILE N POOL
	kubectl get --raw "/api/v1/nodes/node$2/proxy/configz" | jq .kubeletconfig | "$WORK/bin/nodes" compare "$1" kubelet "$3"
	on "$2" curl -sS http://127.0.0.1:10249/configz | jq '."kubeproxy.config.k8s.io"' | "$WORK/bin/nodes" compare "$1" kube-proxy ''
}

verify() { # PROFILE
	serve_from 11
	serve_from 12
	kubectl wait --timeout=600s --for=condition=Ready node/node11 node/node12 pod/web11 pod/web12
	retry 300 reach 11 12
	retry 300 reach 12 11
	equal_preview "$1" 11 control-plane
	equal_preview "$1" 12 workers
	kubectl delete pod web11 web12 --wait=false
}
