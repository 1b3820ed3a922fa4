//! Files, processes, the shell, the registry, the clipboard, notifications and web pages.
