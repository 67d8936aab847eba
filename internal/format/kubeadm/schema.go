package kubeadm

import (
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/importer"
)

// valueType is one of the types in kubeadm's API, with as much of it as is checked.
type valueType struct {
	// shape is set where YAML of another shape is easily written, and cannot be decoded.
	shape catalog.FieldType
	form  *form
	// fields are those of an object, or of each object in a list.
	fields fields
}

type fields map[string]field

type field struct {
	// is gives the field's type. Without one, any value passes.
	is *valueType
	// added is the first API version that has the field, and removed the first that lacks it again.
	added, removed string
}

func (f field) isIn(api string) bool { return api >= f.added && (f.removed == "" || api < f.removed) }

// schemas gives the type of each kind of document.
var schemas = map[importer.Kind]*valueType{ClusterConfig: clusterConfiguration, InitConfig: initConfiguration, JoinConfig: joinConfiguration}

// The types of objects.
var (
	clusterConfiguration = &valueType{fields: fields{
		"apiVersion": {}, "kind": {}, "metadata": {}, "controlPlaneEndpoint": {}, "imageRepository": {}, "clusterName": {},
		"etcd":                        {is: etcd},
		"proxy":                       {is: proxy, added: v1beta4},
		"networking":                  {is: networking},
		"kubernetesVersion":           {is: version},
		"apiServer":                   {is: apiServer},
		"controllerManager":           {is: controlPlaneComponent},
		"scheduler":                   {is: controlPlaneComponent},
		"dns":                         {is: dns},
		"certificatesDir":             {is: absolutePath},
		"featureGates":                {is: booleans},
		"useHyperKubeImage":           {removed: v1beta3},
		"encryptionAlgorithm":         {is: algorithm, added: v1beta4},
		"certificateValidityPeriod":   {is: duration, added: v1beta4},
		"caCertificateValidityPeriod": {is: duration, added: v1beta4},
	}}
	initConfiguration = &valueType{fields: fields{
		"apiVersion": {}, "kind": {}, "metadata": {},
		"bootstrapTokens":  {is: bootstrapTokens},
		"dryRun":           {added: v1beta4},
		"nodeRegistration": {is: nodeRegistration},
		"localAPIEndpoint": {is: apiEndpoint},
		"certificateKey":   {is: certificateKey},
		"skipPhases":       {is: texts, added: v1beta3},
		"patches":          {is: patches, added: v1beta3},
		"timeouts":         {is: timeouts, added: v1beta4},
	}}
	joinConfiguration = &valueType{fields: fields{
		"apiVersion": {}, "kind": {}, "metadata": {},
		"dryRun":           {added: v1beta4},
		"nodeRegistration": {is: nodeRegistration},
		"caCertPath":       {is: absolutePath},
		"discovery":        {is: discovery},
		"controlPlane":     {is: joinControlPlane},
		"skipPhases":       {is: texts, added: v1beta3},
		"patches":          {is: patches, added: v1beta3},
		"timeouts":         {is: timeouts, added: v1beta4},
	}}
	apiServer = &valueType{fields: fields{
		"extraArgs":              {is: extraArgs},
		"extraVolumes":           {is: volumes},
		"extraEnvs":              {added: v1beta4},
		"certSANs":               {is: hosts},
		"timeoutForControlPlane": {is: duration, removed: v1beta4},
	}}
	controlPlaneComponent = &valueType{fields: fields{
		"extraArgs":    {is: extraArgs},
		"extraVolumes": {is: volumes},
		"extraEnvs":    {added: v1beta4},
	}}
	volumes = &valueType{shape: catalog.Objects, fields: fields{
		"hostPath": {}, "mountPath": {},
		"name":     {is: volumeName},
		"readOnly": {is: boolean},
		"pathType": {is: pathType},
	}}
	etcd = &valueType{fields: fields{
		"local":    {is: localEtcd},
		"external": {is: externalEtcd},
	}}
	localEtcd = &valueType{fields: fields{
		"imageRepository": {},
		"imageTag":        {is: text},
		"dataDir":         {is: absolutePath},
		"extraArgs":       {is: extraArgs},
		"extraEnvs":       {added: v1beta4},
		"serverCertSANs":  {is: hosts},
		"peerCertSANs":    {is: hosts},
	}}
	externalEtcd = &valueType{fields: fields{
		"endpoints":     {is: texts},
		"httpEndpoints": {added: v1beta4},
		"caFile":        {is: absolutePath},
		"certFile":      {is: absolutePath},
		"keyFile":       {is: absolutePath},
	}}
	proxy = &valueType{fields: fields{
		"disabled": {},
	}}
	networking = &valueType{fields: fields{
		"serviceSubnet": {}, "podSubnet": {}, "dnsDomain": {},
	}}
	dns = &valueType{fields: fields{
		"imageRepository": {},
		"imageTag":        {is: text},
		"type":            {removed: v1beta3},
		"disabled":        {added: v1beta4},
	}}
	nodeRegistration = &valueType{fields: fields{
		"criSocket":             {},
		"name":                  {is: nodeName},
		"taints":                {is: taints},
		"kubeletExtraArgs":      {is: extraArgs},
		"ignorePreflightErrors": {is: texts},
		"imagePullPolicy":       {is: pullPolicy, added: v1beta3},
		"imagePullSerial":       {added: v1beta4},
	}}
	taints = &valueType{shape: catalog.Objects, fields: fields{
		"key": {}, "effect": {}, "timeAdded": {},
		"value": {is: text},
	}}
	apiEndpoint = &valueType{fields: fields{
		"advertiseAddress": {},
		"bindPort":         {is: integer},
	}}
	patches = &valueType{fields: fields{
		"directory": {},
	}}
	timeouts = &valueType{fields: fields{
		"controlPlaneComponentHealthCheck": {is: duration},
		"kubeletHealthCheck":               {is: duration},
		"kubernetesAPICall":                {is: duration},
		"etcdAPICall":                      {is: duration},
		"tlsBootstrap":                     {is: duration},
		"discovery":                        {is: duration},
		"upgradeManifests":                 {is: duration},
	}}
	discovery = &valueType{fields: fields{
		"file":              {},
		"bootstrapToken":    {is: tokenDiscovery},
		"tlsBootstrapToken": {is: token},
		"timeout":           {is: duration, removed: v1beta4},
	}}
	bootstrapTokens = &valueType{shape: catalog.Objects, fields: fields{
		"description": {}, "expires": {},
		"token":  {is: token},
		"ttl":    {is: duration},
		"usages": {is: texts},
		"groups": {is: texts},
	}}
	tokenDiscovery = &valueType{fields: fields{
		"token":                    {is: token},
		"apiServerEndpoint":        {is: hostPort},
		"caCertHashes":             {is: texts},
		"unsafeSkipCAVerification": {is: boolean},
	}}
	joinControlPlane = &valueType{fields: fields{
		"localAPIEndpoint": {is: apiEndpoint},
		"certificateKey":   {is: certificateKey},
	}}
	namedValue = &valueType{fields: fields{
		"name": {}, "value": {},
	}}
)

// The types of other values.
var (
	text           = &valueType{shape: catalog.String}
	texts          = &valueType{shape: catalog.Strings}
	integer        = &valueType{shape: catalog.Int}
	boolean        = &valueType{shape: catalog.Bool}
	booleans       = &valueType{shape: catalog.BoolMap}
	absolutePath   = &valueType{form: &form{"an absolute path", isAbsolutePath}}
	duration       = &valueType{form: &form{"a duration in h, m and s, such as 8760h or 4m30s", isDuration}}
	hosts          = &valueType{shape: catalog.Strings, form: &form{"an IP address or a DNS name, with no scheme or port", isHost}}
	hostPort       = &valueType{form: &form{"a host and a port, such as api.example.com:6443", isHostPort}}
	nodeName       = &valueType{form: &form{"a DNS name", isDNSName}}
	volumeName     = &valueType{form: matching("made of lower-case letters, digits and inner hyphens", labelForm)}
	token          = &valueType{form: matching("6 lower-case letters or digits, a dot and 16 more, as kubeadm token generate prints", tokenForm)}
	certificateKey = &valueType{form: matching("64 hexadecimal digits, as kubeadm certs certificate-key prints", keyForm)}
	algorithm      = &valueType{form: oneOf("RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384")}
	pullPolicy     = &valueType{form: oneOf("Always", "IfNotPresent", "Never")}
	pathType       = &valueType{form: oneOf("Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice")}
	// version is text with a patch in it, or a label.
	version = &valueType{}
	// extraArgs is a mapping up to v1beta3, and then a list of namedValue.
	extraArgs = &valueType{}
)
