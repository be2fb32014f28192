- id: verify
  name: check decision-tree figures
  description: Find wrong entropies, gains and Gini figures in posts and claims files.
  entry: verify check --allow-empty
  language: python
  files: (?i)(\.(md|markdown|mdx|rmd|qmd|txt|html?|tex|ipynb|pdf)|claims\.toml)$
  require_serial: true
