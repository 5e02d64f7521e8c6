"""Working through a table and some steps by hand, in numbers or in symbols."""
