//! Every decision that deskhand makes about a desktop.
