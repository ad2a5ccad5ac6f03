"""What fills the context, and what each part of it costs.

Read it in this order. `threads` loads a task's calls, and `walk` turns each into a `Step`. For that, `arrivals` decodes
the items that are stored with the call, and `window` works out how many tokens each of them took. `parts`, `lives` and
`offers` then add the steps up, by the labels of `labels`.
"""
