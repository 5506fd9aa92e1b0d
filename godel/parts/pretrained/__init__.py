"""From a pretrained model's files to the graph that serves it."""
