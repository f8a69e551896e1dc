"""Work that runs only in the child process. The server never imports these modules."""
