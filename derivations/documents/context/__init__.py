"""What is in force where: declarations, facts and customs.

The search and the policy are handed a `Step` (`agenda`) and its `Context` (`context`), and hand back a
`Finding` (`finding`). Only `progress` makes one context from another.
"""
