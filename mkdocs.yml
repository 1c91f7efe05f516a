site_name: spacy-wordalign
use_directory_urls: false  # so that site/index.html works from the disk
theme:
  name: readthedocs
  highlightjs: false  # it would be fetched from another host
extra_css:
  - site.css
hooks:
  - scripts/manual/mkdocs_hooks.py
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - tutorial.md
  - troubleshooting.md
  - Guides:
      - guides/align.md
      - guides/translation-memory.md
      - guides/check.md
      - guides/filter.md
      - guides/labels.md
      - guides/markup.md
      - guides/terms.md
      - guides/edits.md
      - guides/pictures.md
      - guides/correct.md
      - guides/adapt.md
      - guides/train.md
      - guides/scale.md
  - Reference:
      - reference/python.md
      - reference/spacy.md
      - reference/config.md
      - reference/cli.md
      - reference/languages.md
      - reference/formats.md
      - reference/documents.md
      - reference/datasets.md
      - reference/markup.md
      - reference/check.md
      - reference/training.md
  - Model cards:
      - presets/default.md
      - presets/binaryalign.md
      - presets/semicrf.md
      - presets/fast.md
      - presets/instant.md
  - How it works:
      - how-it-works/models.md
      - how-it-works/dynamic-program.md
      - how-it-works/long-input.md
      - how-it-works/projection.md
      - how-it-works/contributing.md
  - Benchmarks:
      - benchmarks/index.md
      - benchmarks/accuracy.md
      - benchmarks/languages.md
      - benchmarks/adaptation.md
      - benchmarks/papers.md
      - benchmarks/speed.md
      - benchmarks/scale.md
      - benchmarks/documents.md
      - benchmarks/check.md
      - benchmarks/filter.md
      - benchmarks/projection.md
      - benchmarks/markup.md
