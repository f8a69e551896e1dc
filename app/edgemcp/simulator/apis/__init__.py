"""One module an API family. Every `Api` subclass in this package joins the simulator by existing."""
