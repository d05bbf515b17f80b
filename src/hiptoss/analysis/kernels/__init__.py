"""These inner loops are compiled to machine code. They see only arrays, and hold no rule.

A kernel is plain Python within narrow bounds. Its annotations are its compiled types. An array is a bare
pointer: it has no length, one dimension and no negative index. A kernel allocates nothing and raises nothing.
"""
