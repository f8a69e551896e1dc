"""The handover report: reading its facts, and its HTML page. Only on a PC."""
