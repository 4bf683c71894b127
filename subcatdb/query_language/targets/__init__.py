"""A builder of the subquery for each kind of query."""
