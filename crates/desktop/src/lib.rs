//! Plain desktop data, and the traits that a back end implements.
