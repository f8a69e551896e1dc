"""Measurements that are too slow or too noisy to be tests. Everything runs on loopback and ends by itself."""
