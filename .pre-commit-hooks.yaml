- id: derivations
  name: derivations
  description: Check the steps of the derivations in documents.
  entry: derivations check
  language: python
  files: '\.(md|markdown|mdx|myst|qmd|[Rr]md|tex|ltx|latex|rst|ipynb|txt)$'
  # One call checks all the files, in parallel, and prints one summary.
  require_serial: true
