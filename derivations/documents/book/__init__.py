"""What a page takes from the other pages of its book: cited statements, and standing conventions.

`binder` puts them on the page as plain data before it is checked. `loans` makes facts of the citations.
"""
