package defaults

var apiServerRules = []rule{inTreeAPIServer}

// inTreeAPIServer leaves the API server out of it unless the cloud's code is built in.
func inTreeAPIServer(f *facts, c *component) {
	if f.Cloud.Controller == InTreeController {
		cloudProvider(f, c)
		azureCloudConfig(f, c)
	}
}
