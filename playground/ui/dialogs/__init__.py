"""Windows that the user asks for. Problems never open one."""
