"""The life of a node pool, in no cloud's words.

`resolve` turns an entry into the Pool that is wanted, and `observe` reads what exists. `rollout`
says what to do about the difference, `steps` does it, and `render` makes the resources.
"""
