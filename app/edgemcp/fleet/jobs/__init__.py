"""One write on many cameras, as a job that outlasts its call and a restart."""
