"""What would have saved money, where it went, and why one day cost more than another.

`replays` prices one thread under each other rule, and `digests` keeps the results. `changes` adds them up for each
account, with the settings of `advice`, and `savings` joins the accounts.
"""
