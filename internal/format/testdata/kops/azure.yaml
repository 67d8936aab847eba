apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: azure, zones: [eastus-1], azure: {subscriptionID: sub, tenantID: tenant, storageAccountID: /subscriptions/sub/state}}
networking: {plugin: cni}
