"""True claims near a false one."""
