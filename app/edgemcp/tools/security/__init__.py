"""Certificates, action rules, privacy masks and hardening."""
