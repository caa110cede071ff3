"""What is learned about one site, from its own pages and from a model's examples."""
