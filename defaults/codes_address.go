package defaults

// The codes of diagnostics about addresses and capacity.
const (
	// codeCIDRSize: A range is larger or smaller than the cloud, installer or version takes.
	codeCIDRSize Code = "cidr-size"
	// codeNodeMask: A node's part of the pod range does not fit that range.
	codeNodeMask Code = "node-mask"
	// codeClusterDNS: Pods would be given a DNS address that no Service can have.
	codeClusterDNS Code = "cluster-dns"
	// codeNetworkMisfit: The cloud or target does not take this network, or needs one.
	codeNetworkMisfit Code = "network-misfit"
	// codeCIDROverlap: Two ranges share addresses, which the installer lets pass but which misroutes traffic.
	codeCIDROverlap Code = "cidr-overlap"
	// codeCIDROverlapRefused: Two ranges share addresses, and kOps or the cloud refuses that.
	codeCIDROverlapRefused Code = "cidr-overlap-refused"
	// codeSpecialCIDR: A range holds loopback, link-local or multicast addresses.
	codeSpecialCIDR Code = "cidr-special"
	// codePublicCIDR: Pods or Services would hide addresses of the internet.
	codePublicCIDR Code = "cidr-public"
	// codeDockerBridge: A range holds the addresses that Docker gives its own bridge.
	codeDockerBridge Code = "docker-bridge"
	// codeAddressConflict: A flag and cidrs, or two flags, give different values for one address setting.
	codeAddressConflict Code = "address-conflict"
	// codeBadCIDR: The text is not a range or an address.
	codeBadCIDR Code = "bad-cidr"
	// codeHostBits: A range is not written with its first address.
	codeHostBits Code = "cidr-host-bits"
	// codeCIDRFamily: The ranges are not of the cluster's IP families, or not in the same order.
	codeCIDRFamily Code = "cidr-family"
	// codeTooManyRanges: A list has more ranges or subnets than kubewiz plans for.
	codeTooManyRanges Code = "too-many-ranges"
	// codeTooManyNodes: The pod range has fewer node ranges than the pools may have nodes.
	codeTooManyNodes Code = "too-many-nodes"
	// codeNoSpareNode: With every pool at its largest, there are no addresses for the extra node of an upgrade.
	codeNoSpareNode Code = "no-spare-node"
	// codeTooManyPods: max-pods is more than a node has addresses for.
	codeTooManyPods Code = "too-many-pods"
	// codeSubnetFull: A subnet or the network has fewer addresses than its machines and pods need.
	codeSubnetFull Code = "subnet-full"
	// codeUnknownMachineType: The pods that an AWS machine has addresses for cannot be worked out.
	codeUnknownMachineType Code = "unknown-machine-type"
	// codeBadSubnet: A subnet lacks a name or zone, or has a property that this cloud or target does not take.
	codeBadSubnet Code = "bad-subnet"
	// codeUnknownSubnet: No subnet has this name.
	codeUnknownSubnet Code = "unknown-subnet"
	// codeAmbiguousSubnet: Several subnets have this name.
	codeAmbiguousSubnet Code = "ambiguous-subnet"
	// codeMixedSubnets: A pool's subnets are not all of one type.
	codeMixedSubnets Code = "mixed-subnets"
	// codeSubnetRange: A subnet lies outside the network, or the network has no room left for it.
	codeSubnetRange Code = "subnet-range"
)
