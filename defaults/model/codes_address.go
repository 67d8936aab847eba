package model

// The codes of diagnostics about addresses and capacity.
const (
	// CodeCIDRSize: A range is larger or smaller than the cloud, installer or version takes.
	CodeCIDRSize Code = "cidr-size"
	// CodeNodeMask: A node's part of the pod range does not fit that range.
	CodeNodeMask Code = "node-mask"
	// CodeClusterDNS: Pods would be given a DNS address that no Service can have.
	CodeClusterDNS Code = "cluster-dns"
	// CodeNetworkMisfit: The cloud or target does not take this network, or needs one.
	CodeNetworkMisfit Code = "network-misfit"
	// CodeCIDROverlap: Two ranges share addresses, which the installer lets pass but which misroutes traffic.
	CodeCIDROverlap Code = "cidr-overlap"
	// CodeCIDROverlapRefused: Two ranges share addresses, and kOps or the cloud refuses that.
	CodeCIDROverlapRefused Code = "cidr-overlap-refused"
	// CodeSpecialCIDR: A range holds loopback, link-local or multicast addresses.
	CodeSpecialCIDR Code = "cidr-special"
	// CodePublicCIDR: Pods or Services would hide addresses of the internet.
	CodePublicCIDR Code = "cidr-public"
	// CodeDockerBridge: A range holds the addresses that Docker gives its own bridge.
	CodeDockerBridge Code = "docker-bridge"
	// CodeAddressConflict: A flag and cidrs, or two flags, give different values for one address setting.
	CodeAddressConflict Code = "address-conflict"
	// CodeBadCIDR: The text is not a range or an address.
	CodeBadCIDR Code = "bad-cidr"
	// CodeHostBits: A range is not written with its first address.
	CodeHostBits Code = "cidr-host-bits"
	// CodeCIDRFamily: The ranges are not of the cluster's IP families, or not in the same order.
	CodeCIDRFamily Code = "cidr-family"
	// CodeTooManyRanges: A list has more ranges or subnets than kubewiz plans for.
	CodeTooManyRanges Code = "too-many-ranges"
	// CodeTooManyNodes: The pod range has fewer node ranges than the pools may have nodes.
	CodeTooManyNodes Code = "too-many-nodes"
	// CodeNoSpareNode: With every pool at its largest, there are no addresses for the extra node of an upgrade.
	CodeNoSpareNode Code = "no-spare-node"
	// CodeTooManyPods: max-pods is more than a node has addresses for.
	CodeTooManyPods Code = "too-many-pods"
	// CodeSubnetFull: A subnet or the network has fewer addresses than its machines and pods need.
	CodeSubnetFull Code = "subnet-full"
	// CodeUnknownMachineType: The pods that an AWS machine has addresses for cannot be worked out.
	CodeUnknownMachineType Code = "unknown-machine-type"
	// CodeBadSubnet: A subnet lacks a name or zone, or has a property that this cloud or target does not take.
	CodeBadSubnet Code = "bad-subnet"
	// CodeUnknownSubnet: No subnet has this name.
	CodeUnknownSubnet Code = "unknown-subnet"
	// CodeAmbiguousSubnet: Several subnets have this name.
	CodeAmbiguousSubnet Code = "ambiguous-subnet"
	// CodeMixedSubnets: A pool's subnets are not all of one type.
	CodeMixedSubnets Code = "mixed-subnets"
	// CodeSubnetRange: A subnet lies outside the network, or the network has no room left for it.
	CodeSubnetRange Code = "subnet-range"
)
