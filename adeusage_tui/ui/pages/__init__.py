"""The dashboard's pages. Page `name` is the class `NamePage` in `name/page.py`, styled by `styles/name.tcss`."""

# In the order of their tabs and of their keys, from 0.
PAGES = ("overview", "usage", "limits", "tasks", "savings")
