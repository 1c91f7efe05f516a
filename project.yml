title: "spacy-wordalign"
description: >
  Trains and adapts word aligners. Set a variable after the folder, as in
  `spacy project run train . --vars.train gold.tsv`. Write paths with forward slashes,
  on Windows too.

vars:
  # The run's folders are corpus/<name> and training/<name>.
  name: "aligner"
  # A file of configs/, without ".cfg". "fine-tune" fine-tunes a preset.
  config: "fine-tune"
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
  zero_shot_config: "binaryalign-shared"
  # For fetch.
  corpora: "alibi classic multimwa ntrex xl-wa"
  # For the presets and the papers' tables: the device. `workers` is accepted and has no effect.
  device: "auto"
  workers: 1
  # The screened BinaryAlign that labels text for the presets, and the folder that they go to.
  teacher: "binaryalign"
  presets: "spacy_wordalign/presets"
  # A preset of the architecture BinaryAlign.v2, for renew-screen and its tables, and every how many pairs to take.
  screened: "binaryalign"
  every: 1

workflows:
  train: [convert, fit, evaluate]
  few-shot: [convert-own, fit]
  adapt: [fit-unlinked]
  # The rest needs a clone of the repository, so `wordalign init` leaves it out.
  zero-shot: [fit-zero-shot]
  supervised: [fit-supervised]
  presets:
    [prepare-presets, build-binaryalign-labse, build-default, build-binaryalign, label-more, build-fast, build-instant, build-semicrf]
  preset-default: [prepare-presets, build-default, renew-screen]
  preset-binaryalign: [prepare-presets, build-binaryalign-labse, build-binaryalign]
  preset-fast: [prepare-presets, label-more, build-fast]
  preset-instant: [prepare-presets, label-more, build-instant]
  preset-semicrf: [build-semicrf]
  binaryalign-labse: [prepare-presets, build-binaryalign-labse]
  binaryalign-tables: [binaryalign-zero-shot, binaryalign-supervised]
  semicrf-tables: [build-semicrf, paper-tables]
  semicrf-ablations: [fit-semicrf-ablations]
  stsb: [fit-stsb]
  semicrf-paper: [fit-semicrf-paper, score-semicrf-paper]
  binaryalign-unseen: [fit-marked-warm-up, fit-binaryalign-unseen, score-binaryalign-unseen]
  span-baseline: [fit-marked-warm-up, fit-binaryalign-unseen, fit-span, fit-span-mtref, score-span-baseline]
  simplification: [fit-simplification]

# A command that saves a pipeline lists no outputs: Weasel would hash gigabytes of weights after every run.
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

  - name: "prepare-presets"
    help: "Write corpus/presets: the labelled pairs, the dev sets, and text that the teacher labels"
    script:
      - >-
        python -m scripts.presets.prepare corpus/presets
      - >-
        python -m scripts.presets.label ${vars.teacher} corpus/presets/train/interface.jsonl 7000
        --interface --marked 0.05 --device ${vars.device}
      - >-
        python -m scripts.presets.label ${vars.teacher} corpus/presets/train/taught.jsonl 24000
        --device ${vars.device}

  - name: "label-more"
    help: "Have the teacher label more text, for the fast and instant presets"
    script:
      - >-
        python -m scripts.presets.label ${vars.teacher} corpus/presets/train/distilled.jsonl 36000
        --device ${vars.device}

  - name: "build-default"
    help: "Rebuild the default preset, after prepare-presets"
    script:
      - >-
        python -m spacy_wordalign.training.train configs/default.cfg corpus/presets training/default
        --device ${vars.device} --overrides 'paths.start=default ${vars.overrides}'
      - >-
        python -m scripts.presets.calibrate training/default/model-best corpus/presets/dev
        ${vars.presets}/default.safetensors --device ${vars.device}

  - name: "renew-screen"
    help: "Write the binaryalign preset again with the new default as its screen, after build-default"
    script:
      - >-
        python -m scripts.presets.join ${vars.screened}
        ${vars.presets}/default.safetensors ${vars.presets}/binaryalign.safetensors

  - name: "build-binaryalign-labse"
    help: "Train the paper's BinaryAlign as training/binaryalign-labse, after prepare-presets"
    script:
      - >-
        python -m spacy_wordalign.training.train configs/binaryalign-baseline.cfg corpus/presets training/binaryalign-labse
        --device ${vars.device} --overrides 'paths.start=binaryalign ${vars.overrides}'

  - name: "build-binaryalign"
    help: "Write the binaryalign preset, with default as its screen, after build-binaryalign-labse"
    script:
      - >-
        python -m scripts.presets.join training/binaryalign-labse/model-best --shift -0.3
        ${vars.presets}/default.safetensors ${vars.presets}/binaryalign.safetensors

  - name: "build-fast"
    help: "Rebuild the fast preset, after prepare-presets and label-more"
    script:
      # With no weighted score, the run keeps its last step, to be averaged with its first.
      - >-
        python -m spacy_wordalign.training.train configs/fast.cfg corpus/presets training/fast
        --device ${vars.device} --overrides 'paths.start=fast training.score_weights.align_f=0 ${vars.overrides}'
      - >-
        python -m scripts.presets.calibrate training/fast/model-best corpus/presets/dev
        ${vars.presets}/fast.safetensors --device ${vars.device} --average

  - name: "build-instant"
    help: "Rebuild the instant preset, after prepare-presets and label-more"
    script:
      - >-
        python -m spacy_wordalign.training.train configs/instant.cfg corpus/presets training/instant
        --device ${vars.device} --overrides 'paths.start=instant ${vars.overrides}'
      # Its high error on HELFI would outweigh every other language.
      - >-
        python -m scripts.presets.calibrate training/instant/model-best corpus/presets/dev
        ${vars.presets}/instant.safetensors --device ${vars.device} --without helfi

  - name: "build-semicrf"
    help: "Rebuild the semicrf preset"
    script:
      - >-
        python -m scripts.experiments.splits corpus/mtref --pair mtref
      - >-
        python -m spacy_wordalign.training.train configs/semicrf.cfg corpus/mtref training/semicrf
        --preset-file ${vars.presets}/semicrf.safetensors
        --device ${vars.device} --overrides '${vars.overrides}'

  - name: "binaryalign-zero-shot"
    help: "Print BinaryAlign's Tables 1, 5 and 6"
    script:
      - >-
        python -m scripts.experiments.binaryalign_tables zero-shot ${vars.screened}
        --every ${vars.every} --device ${vars.device}

  - name: "binaryalign-supervised"
    help: "Print BinaryAlign's Tables 2 and 3"
    script:
      - >-
        python -m scripts.experiments.binaryalign_tables supervised ${vars.screened}
        --every ${vars.every} --device ${vars.device}

  - name: "binaryalign-cost"
    help: "Time the screened BinaryAlign beside the paper's procedure"
    script:
      - >-
        python -m benchmarks.speed.binaryalign_cost ${vars.screened}

  - name: "paper-tables"
    help: "Print the semicrf preset's scores beside the paper's, with each merge"
    script:
      - >-
        python -m benchmarks.accuracy.monolingual --ablations

  - name: "fit-semicrf-ablations"
    help: "Train the semi-CRF without transitions, without word features, and with D = 1"
    script:
      - >-
        python -m scripts.experiments.splits corpus/mtref --pair mtref
      - >-
        python -m scripts.experiments.semicrf configs/semicrf-short.cfg corpus/mtref training
        --device ${vars.device}

  - name: "fit-stsb"
    help: "Fine-tune a sentence-pair model with and without alignment features"
    script:
      - >-
        python -m scripts.experiments.sentence_similarity --device ${vars.device}

  # These runs leave small files, so they do list them, and Weasel skips a run that has finished.
  - name: "fit-semicrf-paper"
    help: "Train the paper's semi-CRF on all of RoBERTa, unless that is done"
    script:
      - >-
        python -m scripts.experiments.splits corpus/mtref --pair mtref
      - >-
        python -m spacy_wordalign.training.train configs/experiments/semicrf-roberta.cfg corpus/mtref training/semicrf-paper
        --preset-file training/semicrf-paper/model.safetensors --device ${vars.device}
        --overrides '${vars.overrides}'
    deps: ["configs/experiments/semicrf-roberta.cfg"]
    outputs: ["training/semicrf-paper/model.safetensors"]

  - name: "score-semicrf-paper"
    help: "Print its scores beside the paper's, with each merge"
    script:
      - >-
        python -m benchmarks.accuracy.monolingual --preset training/semicrf-paper/model.safetensors --ablations
        --device ${vars.device}

  # The warm-up stops before its rate and its aids have faded, as the next run goes on from there.
  - name: "fit-marked-warm-up"
    help: "Teach LaBSE to read markers on CzEnAli alone, unless that is done"
    script:
      - >-
        python -m scripts.experiments.splits corpus/czenali --pair czenali
      - >-
        python -m spacy_wordalign.training.train configs/experiments/marked.cfg corpus/czenali training/warm-up
        --preset-file training/warm-up/model.safetensors --device ${vars.device}
        --overrides 'components.word_aligner.model.marked_share=0.3 components.word_aligner.model.possible=mask
        training.max_steps=2800 training.before_update.steps=4000 training.optimizer.learn_rate.total_steps=4000
        training.optimizer.learn_rate.initial_rate=0.002 training.seed=1 ${vars.overrides}'
    deps: ["configs/experiments/marked.cfg"]
    outputs: ["training/warm-up/model.safetensors"]

  - name: "fit-binaryalign-unseen"
    help: "Train the paper's BinaryAlign from the warm-up, unless that is done"
    script:
      - >-
        python -m spacy_wordalign.training.train configs/experiments/marked.cfg corpus/czenali training/binaryalign-unseen
        --preset-file training/binaryalign-unseen/model.safetensors --device ${vars.device}
        --overrides 'components.word_aligner.model.possible=mask paths.start=training/warm-up/model.safetensors
        ${vars.overrides}'
    deps: ["configs/experiments/marked.cfg", "training/warm-up/model.safetensors"]
    outputs: ["training/binaryalign-unseen/model.safetensors"]

  - name: "score-binaryalign-unseen"
    help: "Print its Tables 1 and 6"
    script:
      - >-
        python -m scripts.experiments.marked_tables unseen training/binaryalign-unseen/model.safetensors
        --every ${vars.every} --device ${vars.device}

  - name: "fit-span"
    help: "Train the span head from the warm-up in just the same way, unless that is done"
    script:
      - >-
        python -m spacy_wordalign.training.train configs/experiments/marked.cfg corpus/czenali training/span
        --preset-file training/span/model.safetensors --device ${vars.device} --code scripts/experiments/span_head.py
        --overrides 'components.word_aligner.model.@architectures=experiments.SpanAlign.v1
        paths.start=training/warm-up/model.safetensors ${vars.overrides}'
    deps: ["configs/experiments/marked.cfg", "training/warm-up/model.safetensors"]
    outputs: ["training/span/model.safetensors"]

  - name: "fit-span-mtref"
    help: "Train the span model further on MTRef, unless that is done"
    script:
      - >-
        python -m scripts.experiments.splits corpus/mtref --pair mtref
      - >-
        python -m spacy_wordalign.training.train configs/experiments/marked.cfg corpus/mtref training/span-mtref
        --preset-file training/span-mtref/model.safetensors --device ${vars.device} --code scripts/experiments/span_head.py
        --overrides 'components.word_aligner.model.@architectures=experiments.SpanAlign.v1
        paths.start=training/span/model.safetensors ${vars.overrides}'
    deps: ["configs/experiments/marked.cfg", "training/span/model.safetensors"]
    outputs: ["training/span-mtref/model.safetensors"]

  - name: "score-span-baseline"
    help: "Print Tables 1 and 6 for both heads, and the span head's scores on MTRef"
    script:
      - >-
        python -m scripts.experiments.marked_tables unseen training/span/model.safetensors
        --every ${vars.every} --device ${vars.device}
      - >-
        python -m scripts.experiments.marked_tables unseen training/binaryalign-unseen/model.safetensors
        --every ${vars.every} --device ${vars.device}
      - >-
        python -m scripts.experiments.marked_tables mtref training/span-mtref/model.safetensors
        --every ${vars.every} --device ${vars.device}

  - name: "fit-simplification"
    help: "Train a simplifier on each kind of edit program with three seeds, and print SARI"
    script:
      - >-
        python -m scripts.experiments.simplification training/simplification --device ${vars.device}
