"""The only code that speaks to a camera: transport, login, and one module for each dialect of VAPIX."""
