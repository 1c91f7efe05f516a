title: "spacy-wordalign"
description: >
  Trains and adapts word aligners. Set a variable after the folder, as in
  `spacy project run train . --vars.train gold.tsv`. Write paths with forward slashes,
  on Windows too.

vars:
  # The run's folders are corpus/<name> and training/<name>.
  name: "aligner"
  # A file of configs/, without ".cfg". "adapt" fine-tunes a preset.
  config: "adapt"
  # The preset to start from. Empty: what the config says.
  preset: ""
  # Changes to the config, as in "training.max_steps=100 training.seed=1".
  overrides: ""
  # The CUDA device to train on. -1 is the CPU.
  gpu_id: -1
  # Gold, each as GOLD, or PAIRS,LINKS, or SOURCES,TARGETS,LINKS. No train: the sample in assets/.
  train: ""
  dev: ""
  test: ""
  # With no dev, the share of the training pairs that is held out to choose the model.
  holdout: 0.2
  # How to read the gold. An empty format is guessed. A language tokenises that side's raw text.
  format: ""
  gold_base: 0
  gold_order: "source-target"
  source_lang: ""
  target_lang: ""
  # For adapt: parallel text with no links, and its target side if that is a second file.
  text: ""
  target_text: ""
  # The rest needs a clone of the repository, so `wordalign init` leaves it out.
  # For zero-shot and supervised: roen, enfr, zhen or jaen, and how many pairs to train on (0: all).
  pair: "roen"
  shots: 0
  zero_shot_config: "binaryalign"
  # For fetch.
  corpora: "alibi classic multimwa ntrex xl-wa"

workflows:
  train: [convert, fit, evaluate]
  few-shot: [convert-own, fit]
  adapt: [fit-unlinked]
  # The rest needs a clone of the repository, so `wordalign init` leaves it out.
  zero-shot: [fit-zero-shot]
  supervised: [fit-supervised]
  presets: [build-default, build-binaryalign, build-fast, build-semicrf]
  preset-default: [build-default]
  preset-binaryalign: [build-binaryalign]
  preset-fast: [build-fast]
  preset-semicrf: [build-semicrf]
  semicrf-tables: [build-semicrf, paper-tables]

# No command lists its outputs: Weasel would hash gigabytes of weights after every run.
# Weasel leaves quotation marks in the arguments on Windows, and these modules take them off.
commands:
  - name: "convert"
    help: "Convert your gold pairs, or else the sample, to corpus/<name>"
    script:
      - >-
        python -m spacy_wordalign.training.prepare "corpus/${vars.name}" --sample assets
        --train "${vars.train}" --dev "${vars.dev}" --test "${vars.test}" --holdout ${vars.holdout}
        --format "${vars.format}" --gold-base ${vars.gold_base} --gold-order "${vars.gold_order}"
        --source-lang "${vars.source_lang}" --target-lang "${vars.target_lang}"

  - name: "convert-own"
    help: "Convert your gold pairs to corpus/<name>, and stop if none are given"
    script:
      - >-
        python -m spacy_wordalign.training.prepare "corpus/${vars.name}"
        --train "${vars.train}" --dev "${vars.dev}" --test "${vars.test}" --holdout ${vars.holdout}
        --format "${vars.format}" --gold-base ${vars.gold_base} --gold-order "${vars.gold_order}"
        --source-lang "${vars.source_lang}" --target-lang "${vars.target_lang}"

  - name: "fit"
    help: "Train training/<name>/model-best, and print the scores before and after"
    script:
      - >-
        python -m spacy_wordalign.training.train "configs/${vars.config}.cfg" "corpus/${vars.name}"
        "training/${vars.name}" --preset "${vars.preset}" --overrides '${vars.overrides}'
        --gpu-id ${vars.gpu_id}

  - name: "evaluate"
    help: "Load training/<name>/model-best and score it on the dev pairs"
    script:
      - >-
        python -m spacy_wordalign.cli.in_project evaluate "corpus/${vars.name}/dev.spacy"
        --model "training/${vars.name}/model-best"

  - name: "fit-unlinked"
    help: "Learn training/<name>.safetensors from parallel text with no links"
    script:
      - >-
        python -m spacy_wordalign.cli.in_project adapt -o "training/${vars.name}.safetensors"
        --source "${vars.text}" --target "${vars.target_text}" --preset "${vars.preset}"
        --input-format "${vars.format}"
        --source-lang "${vars.source_lang}" --target-lang "${vars.target_lang}"

  # The rest needs a clone of the repository, so `wordalign init` leaves it out.
  - name: "fit-zero-shot"
    help: "Train on Alibi alone, and test on a whole classic set"
    script:
      - >-
        python -m scripts.experiments.splits "corpus/zero-shot-${vars.pair}" --zero-shot
        --pair "${vars.pair}" --holdout ${vars.holdout}
      - >-
        python -m spacy_wordalign.training.train "configs/${vars.zero_shot_config}.cfg"
        "corpus/zero-shot-${vars.pair}" "training/zero-shot-${vars.pair}" --fresh
        --preset "${vars.preset}" --overrides '${vars.overrides}'
        --gpu-id ${vars.gpu_id}

  - name: "fit-supervised"
    help: "Train on the first pairs of a classic set, and test on the rest"
    script:
      - >-
        python -m scripts.experiments.splits "corpus/${vars.pair}-${vars.shots}"
        --pair "${vars.pair}" --shots ${vars.shots} --holdout ${vars.holdout}
      - >-
        python -m spacy_wordalign.training.train "configs/${vars.config}.cfg"
        "corpus/${vars.pair}-${vars.shots}" "training/${vars.pair}-${vars.shots}"
        --preset "${vars.preset}" --overrides '${vars.overrides}'
        --gpu-id ${vars.gpu_id}

  - name: "fetch"
    help: "Download public corpora to WORDALIGN_DATA (default: data), and verify their hashes"
    script:
      - "python -m scripts.corpora.fetch ${vars.corpora}"

  - name: "build-default"
    help: "Rebuild the default preset"
    script:
      - "python -m scripts.presets.data default corpus/default"
      - "python -m spacy_wordalign.training.train configs/onepass.cfg corpus/default training/default"
      - >-
        python -m scripts.presets.export training/default/model-best
        spacy_wordalign/presets/default.safetensors --scale 0.65 --shift -0.13

  - name: "build-binaryalign"
    help: "Rebuild the binaryalign preset, on top of default"
    script:
      - "python -m scripts.presets.data binaryalign corpus/binaryalign"
      # Training undoes the calibration, so the model is scored at a higher threshold than 0.5.
      - >-
        python -m spacy_wordalign.training.train configs/binaryalign.cfg corpus/binaryalign training/binaryalign
        --overrides 'components.word_aligner.threshold=0.62'
      - >-
        python -m scripts.presets.export training/binaryalign/model-best
        spacy_wordalign/presets/binaryalign.safetensors --scale 0.65 --shift -0.52 --doubt 0.35

  - name: "build-fast"
    help: "Rebuild the fast preset. Delete corpus/fast after its teacher has changed"
    script:
      - "python -m scripts.presets.silver corpus/fast/silver.jsonl"
      - "python -m scripts.presets.data fast corpus/fast"
      - "python -m spacy_wordalign.training.train configs/fast.cfg corpus/fast training/fast"
      - >-
        python -m scripts.presets.export training/fast/model-best
        spacy_wordalign/presets/fast.safetensors --scale 0.65 --shift -0.4

  - name: "build-semicrf"
    help: "Rebuild the semicrf preset"
    script:
      - "python -m scripts.presets.data semicrf corpus/semicrf"
      - "python -m spacy_wordalign.training.train configs/semicrf.cfg corpus/semicrf training/semicrf"
      - >-
        python -m scripts.presets.export training/semicrf/model-best
        spacy_wordalign/presets/semicrf.safetensors

  - name: "paper-tables"
    help: "Print the semicrf preset's scores beside the paper's, with its ablations"
    script:
      - "python benchmarks/monolingual.py --ablations"

  - name: "binaryalign-cost"
    help: "Train the paper's procedure briefly, and time it beside the binaryalign preset"
    script:
      - "python -m scripts.presets.data baseline corpus/baseline"
      - "python -m spacy_wordalign.training.train configs/binaryalign-baseline.cfg corpus/baseline training/baseline"
      - "python -m scripts.presets.export training/baseline/model-best training/baseline.safetensors"
      - "python benchmarks/binaryalign_cost.py training/baseline.safetensors"
