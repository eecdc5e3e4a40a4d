"""One module for each op: its schemas and its gradients."""
