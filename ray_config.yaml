# How `godel night` runs Ray. It is read from the workspace, else from the current folder.
# Where there is no such file, these values serve.

# "local" is a private single node on loopback. In the workspace's own copy, you may give a cluster's HOST:PORT.
address: local

# Fits, and judges, that may run at once. null means every core.
num_cpus: null

# Start the dashboard with every night. `godel night --dashboard` does so once, and stays up.
dashboard: false
dashboard_port: 8265
